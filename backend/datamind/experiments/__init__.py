"""Paired experiments: the same tables under two or more conditions, and what differed."""
