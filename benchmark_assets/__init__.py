"""Benchmark protein annotation tools and gene-cluster finders."""
