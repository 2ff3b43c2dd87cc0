"""From a search's hits to its calls and their verdicts."""
