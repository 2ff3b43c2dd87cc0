"""The gene-cluster method: finders' predictions against known clusters."""
