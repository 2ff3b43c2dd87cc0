"""The Pandera model of every table: the one source for checks, UI metadata, column comments and docs."""
