"""Where and why a tool loses: the outcome of each annotation and call, and one tool against another."""
