"""What a teacher takes away from homework: the marks, feedback, and printed variants with their key."""
