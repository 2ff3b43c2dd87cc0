"""Shards, manifests, atomic publishing and snapshots. Knows nothing of Dagster or of biology."""
