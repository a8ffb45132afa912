"""Put what the workspace knows to work on one table: its definitions as steps, and its dictionary as names."""
