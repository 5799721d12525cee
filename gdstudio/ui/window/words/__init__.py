"""A scene's words in the window, and what stands beside them."""
