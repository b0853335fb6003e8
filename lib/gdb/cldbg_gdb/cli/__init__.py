"""The commands that a user types, and all that the extension prints."""
