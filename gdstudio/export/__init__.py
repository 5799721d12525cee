"""Pictures, animations, tables, scripts and handouts."""
