"""The static site that shows the results."""
