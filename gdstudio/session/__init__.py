"""The open document, its playback and its background work. Widgets only talk to this."""
