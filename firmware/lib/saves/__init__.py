"""The games, statistics and settings as records, and back again. `store2048` keeps the records."""
