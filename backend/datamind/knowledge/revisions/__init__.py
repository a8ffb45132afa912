"""Publish a folder as a revision that never changes, and read one whatever is published meanwhile."""
