"""One file that holds a study's results, for a colleague or an archive."""
