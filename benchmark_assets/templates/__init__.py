"""The study files that `benchmark-assets init` writes."""
