"""Learn from the analyses of other tables: their questions, their scripts and their wording, but never their data."""
