"""One kind of job a file: how it is asked for, and `perform`, which must be safe to start again."""
