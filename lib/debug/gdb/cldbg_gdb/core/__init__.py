"""Runs the program, and answers with data. It prints nothing, and imports nothing from cli."""
