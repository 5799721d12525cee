"""Marking a class's hand-ins. They are strangers' files, so each costs at most its own row."""
