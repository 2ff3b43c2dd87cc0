"""Shards, manifests, SQL models and atomic publishing. Knows nothing of Dagster or of biology."""
