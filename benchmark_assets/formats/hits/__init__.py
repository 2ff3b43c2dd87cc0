"""The output of search tools."""
