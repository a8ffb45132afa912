"""Work that the server queues, and that survives a crash. SQL is the record; DBOS orders, bounds and resumes it."""
