"""Where the numbers of the homology track come from, and one tool against another."""
