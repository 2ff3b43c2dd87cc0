"""The searches that the platform runs and times itself: its baselines, and the user's own commands."""
