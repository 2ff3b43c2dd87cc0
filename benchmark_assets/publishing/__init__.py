"""The last assets of the graph, which turn the stored tables into one published set of files."""
