"""The benchmarks. Each owns its tables, steps, explanations and pages, and `registry.py` lists them."""
