"""Tracing a published number back to its inputs, and comparing or verifying output folders."""
