"""One module a format: a file in, Arrow tables out. No Dagster and no scoring."""
