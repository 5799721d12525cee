"""Text to a checked expression, and from there to values, derivatives and LaTeX."""
