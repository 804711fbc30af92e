"""Live viewers. Each gets the newest state whenever it is ready for more, so none can fall behind."""
