"""SQL models and data checks: one SELECT a file, named for the table that it makes."""
