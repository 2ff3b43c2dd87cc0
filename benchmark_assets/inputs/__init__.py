"""Finding, fetching and fingerprinting the files that a study names."""
