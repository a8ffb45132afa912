"""One subject a file, with its bodies and replies. A function's name is its operation id, and never changes."""
