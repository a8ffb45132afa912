"""Where a query runs. Each engine is read-only and keeps to the time limit on its own, whatever SQL it is given."""
