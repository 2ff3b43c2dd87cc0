"""The grouped bootstrap and the rankings, for every track."""
