"""Setting homework, and doing it."""
