"""The example study, on simulated data."""
