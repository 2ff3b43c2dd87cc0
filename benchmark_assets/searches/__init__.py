"""Finding, running and reading searches, for every track that has them."""
