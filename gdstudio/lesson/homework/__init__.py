"""A lesson as homework: its variants, the students' copy and the hand-in."""
