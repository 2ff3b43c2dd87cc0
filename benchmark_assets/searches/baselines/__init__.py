"""The searches that the platform runs and times itself."""
