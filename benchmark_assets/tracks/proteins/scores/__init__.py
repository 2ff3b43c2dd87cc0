"""From verdicts to curves, scores and rankings."""
