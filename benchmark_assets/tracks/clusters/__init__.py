"""Gene-cluster finders, scored against MIBiG."""
