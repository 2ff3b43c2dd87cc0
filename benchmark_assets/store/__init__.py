"""Shards, manifests and snapshots. Knows nothing of Dagster or of biology."""
