"""The assets that are files. Each has a table that lists what it holds."""

from benchmark_assets.engine.table import Table, column


class Catalog(Table):
    """One row per table in benchmark.duckdb, the database of every table with its column comments."""

    name: str = column("The table's name.")
    is_view: bool = column("Whether it reads the stored shards, and so needs the output folder.")
    n_rows: int = column("Its rows.", ge=0)


class Report(Table):
    """One row per file of the static site: leaderboard, plots, tool cards, coverage, clusters and methods."""

    path: str = column("The file, under the output folder.")
    size_bytes: int = column("Its size.", ge=0)


class Provenance(Table):
    """One row per published file. Materializing it writes provenance.json and replaces the outputs as one set."""

    _key = ("path",)
    path: str = column("The file, under the output folder.")
    sha256: str = column("Its checksum.")
