"""A refresh from the command line. Loading takes longer than a small study's work, so it is spread over the cores."""

import gc
from concurrent.futures import ThreadPoolExecutor
from operator import call

from benchmark_assets.engine.code_version import PARSED, parse_package
from benchmark_assets.inputs.fingerprint import scan_all
from benchmark_assets.orchestration.instance import home_in_the_making
from benchmark_assets.store.folder import Store
from benchmark_assets.study.model import Study


def refresh(study: Study, store: Store, n_workers: int, scheduler: str) -> None:
    # What is loaded stays until the end, so there is no garbage to look for.
    gc.disable()
    with home_in_the_making(store) as wait_for_home:
        with ThreadPoolExecutor(1) as thread:
            scanned = thread.submit(scan_all, study, store)
            from benchmark_assets.cli.progress import progress_bars
            from benchmark_assets.engine.graph import Graph
            from benchmark_assets.engine.workers import open_workers
            from benchmark_assets.inputs.tables import Files
            from benchmark_assets.steps import STEPS
        scanned.result()  # A mistyped path is reported before any slow work.
        # Forked workers inherit all that is loaded by now: the parsed SQL, the models, and Pandera's back end.
        graph = Graph(study, STEPS)
        for asset in graph.assets.values():
            asset.table.arrow_schema()
        Files.conform(Files.from_rows([{"file": "", "used_for": "", "size_bytes": 0, "sha256": "0" * 64}]))
        gc.freeze()
        with open_workers(store.scratch, n_workers, scheduler, may_fork=True) as workers, progress_bars() as progress:
            helpers = workers if workers and workers.is_local else None
            from benchmark_assets.orchestration.in_process import execute, history_of
            from benchmark_assets.orchestration.resources import held_by_command

            wait_for_home()
            parsing = helpers.start(call, [parse_package]) if helpers else ()
            with history_of(store) as instance:
                for _, parsed in parsing:
                    PARSED.update(parsed)
                if helpers:
                    helpers.start(call, [_import_for_scoring] * helpers.cores)
                gc.freeze()
                gc.enable()
                execute(graph, instance, held_by_command(store, workers, progress).at(store.out, n_workers, scheduler))


def _import_for_scoring() -> None:
    """A worker has nothing else to do while Dagster records the run's plan."""
    import scipy.sparse
    import scipy.special  # noqa: F401
