"""Compute cost: from traces and timed runs to core-hours and dollars."""
