"""What the explanations of every track have in common."""
