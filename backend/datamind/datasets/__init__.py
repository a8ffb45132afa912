"""From a source to a stored, profiled table."""
