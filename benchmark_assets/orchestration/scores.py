"""What leads from the Dagster UI to the scores: the leaderboards, and links to the report and to `explain`."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import dagster as dg

from benchmark_assets.engine.chain import fresh_assets
from benchmark_assets.engine.materialize import Run
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.explain.explanation import Section
from benchmark_assets.orchestration.leaderboards import leaderboards_of
from benchmark_assets.orchestration.metadata import as_table, as_text
from benchmark_assets.store.folder import Store
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.registry import tracks_of

REPORT = "report"
MAX_TABLES_SHOWN = 4
MAX_ROWS_SHOWN = 40
# The UI finds the job's code location by itself.
_EXPLAIN_LAUNCHPAD = "/guess/explain/playground"


def shows_scores(asset: str) -> bool:
    return asset in (REPORT, "results", "homology", "cluster_results")


def signpost(report_url: str | None) -> str:
    """For the description of an asset that shows scores, which is at the top of its page."""
    report = f"**[Open the report]({report_url})**, or " if report_url else "You can "
    return f"\n\n{report}[explain a number]({_EXPLAIN_LAUNCHPAD}). The leaderboards are under Metadata."


def report_page(store: Store) -> Path:
    return store.out / REPORT / "index.html"


def score_metadata(run: Run, asset: str, report_url: str | None) -> dict[str, Any]:
    boards = list(_leaderboards(run, asset))
    tables = {board.title: as_table(board.rows[:MAX_ROWS_SHOWN]) for board in boards if board.rows}
    return {
        **({"open the report": dg.MetadataValue.url(report_url)} if report_url else {}),
        **dict(islice(tables.items(), MAX_TABLES_SHOWN)),
        **({"leaderboard": as_text("\n\n".join(map(str, boards)))} if boards else {}),
        "report file": dg.MetadataValue.path(report_page(run.store)),
        "explain a number": dg.MetadataValue.url(_EXPLAIN_LAUNCHPAD),
    }


def _leaderboards(run: Run, asset: str) -> Iterator[Section]:
    """Those of the asset's own track, or all of them for the report."""
    study, step = run.graph.study, run.graph.steps[asset]
    snapshot = Snapshot(run.store, study, fresh_assets(run.graph, run.store), run.store.manifests)
    for track in tracks_of(study):
        if asset == REPORT or step.name in (own.name for own in track.steps()):
            # In a run of some assets only, a table that a leaderboard needs may be missing or stale.
            with suppress(BenchmarkError):
                yield from leaderboards_of(track, snapshot)
