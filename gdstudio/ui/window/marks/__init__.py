"""Marking in the window. All of it has windows of its own, and leaves the open lesson alone."""
