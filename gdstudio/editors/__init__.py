"""Forms that turn what the user types and slides into edits."""
