"""The menus and keys: their table, their handlers and the bar."""
