"""Nextflow's traces and execution reports."""
