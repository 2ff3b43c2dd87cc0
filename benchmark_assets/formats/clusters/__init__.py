"""Known and predicted gene clusters."""
