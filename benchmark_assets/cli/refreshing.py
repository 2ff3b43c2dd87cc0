"""A refresh from the command line: the workers start first, and Dagster loads while they work."""

import gc
from uuid import uuid4

import duckdb

from benchmark_assets.cli.progress import progress_bars
from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.head_start import HeadStart
from benchmark_assets.engine.materialize import Run
from benchmark_assets.engine.sql import duckdb_settings
from benchmark_assets.engine.workers import default_worker_count, open_workers
from benchmark_assets.inputs.tables import Files
from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.study.model import Study


def refresh(study: Study, store: Store, n_workers: int, scheduler: str) -> None:
    graph, settings = Graph(study, STEPS), duckdb_settings(store.scratch, n_workers or default_worker_count())
    # Pandera loads its back end on first use. Forked workers inherit that, and everything else that is loaded by now.
    Files.conform(Files.from_rows([]))
    gc.freeze()
    with (
        open_workers(n_workers, scheduler, may_fork=True) as workers,
        duckdb.connect(config={**settings}) as db,
        progress_bars() as progress,
    ):
        head_start = HeadStart(Run(graph, store, db, workers, settings, str(uuid4()), progress=progress))
        with head_start.running():
            from benchmark_assets.orchestration.project import execute

            execute(head_start)
