"""The frozen lesson, its edits and its file."""
