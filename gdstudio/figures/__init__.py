"""Pictures of a scene, painted as vectors on any QPainter. The screen and every export use these."""
