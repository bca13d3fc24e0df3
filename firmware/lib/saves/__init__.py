"""Keeps the game through the power switch: records, the stores for them, and what they mean."""
