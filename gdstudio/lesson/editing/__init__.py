"""Edits of one kind of thing in a lesson. Each returns a new, checked part."""
