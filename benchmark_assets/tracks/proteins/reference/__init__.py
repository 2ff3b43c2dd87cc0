"""The proteins, their true annotations, and the subsets of those."""
