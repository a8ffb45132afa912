"""The tools, one file for each group. Each file lists its own in `TOOLS`."""
