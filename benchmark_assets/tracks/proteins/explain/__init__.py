"""Tracing the protein track's numbers back to their inputs."""
