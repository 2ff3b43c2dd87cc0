"""Tables, figures and methods for a paper, as files."""
