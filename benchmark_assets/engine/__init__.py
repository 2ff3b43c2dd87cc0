"""Steps, their graph, SQL models and workers. Knows no track, and nothing of Dagster."""
