"""From a profiled table and a question to a checked finding."""
