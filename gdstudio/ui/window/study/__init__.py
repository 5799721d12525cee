"""The study view, and the course with a student's progress through it."""
