"""Minima, curvature, verdicts, outcome maps and tuning."""
