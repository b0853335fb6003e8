"""Steers the markers, and reads a work-item's values. It imports nothing from cli."""
