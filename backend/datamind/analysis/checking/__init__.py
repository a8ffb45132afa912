"""Checks that stand between a model and the reader."""
