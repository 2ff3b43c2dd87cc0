"""Sequences, annotations and structures."""
