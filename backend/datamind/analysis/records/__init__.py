"""Questions, runs and findings in SQL, where every process that shares the data folder sees them."""
