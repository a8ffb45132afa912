"""Hooks see each call before it runs, and allow it, deny it, ask the user or rewrite it."""
