"""Ranking tools within each stratum, and saying which of them cannot be told from the leader."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.statistics import resampling
from benchmark_assets.statistics.ranking import TIE_TOLERANCE
from benchmark_assets.statistics.resampling import Reals
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.tables import Hits, JudgedCalls
from benchmark_assets.tracks.proteins.reference.tables import Strata
from benchmark_assets.tracks.proteins.scores.stratum import Scoring, Stratum, Truth, load_search
from benchmark_assets.tracks.proteins.scores.tables import Rankings, Scores

Row = dict[str, Any]


def plan(planner: Planner) -> Iterator[Task]:
    for strata in planner.select(Strata):
        relative = strata.labels["relative"]
        if scores := planner.select(Scores, relative=relative):
            yield Task(
                {"experiment": planner.study.name, **strata.labels},
                [
                    scores,
                    planner.select(Hits, relative=relative),
                    planner.select(JudgedCalls, relative=relative),
                    Selection(Strata, [strata]),
                ],
                params={"bootstrap": planner.study.bootstrap},
            )


def build(work: Work) -> pa.Table:
    truth = Truth(work.table(Strata))
    rows = work.sql("best_settings").to_pylist()
    strata = [list(tools) for _, tools in groupby(rows, lambda row: (row["dedup_or_raw"], *_stratum_of(row)))]
    compared = []
    for tools in strata:
        members = truth.members[_stratum_of(tools[0])]
        note = "no interval: no other tool" if len(tools) == 1 else resampling.too_few_groups(members.n_groups)
        for row in tools:
            row["gap_to_leader"] = tools[0]["fmax"] - row["fmax"]
            row["rank"] = 1 + sum(other["fmax"] > row["fmax"] + TIE_TOLERANCE for other in tools)
            row["note"] = note
        if not note:
            compared.append((tools, resampling.effective_groups(members.group)))
    _add_replicates(work, truth, [row for tools, _ in compared for row in tools])
    for tools, effective_groups in compared:
        values, replicates = (np.array([row[name] for row in tools]) for name in ("fmax", "replicates"))
        _add_intervals(tools, resampling.gap_margins(values, replicates, effective_groups))
    return Rankings.from_rows(rows)


def _stratum_of(row: Row) -> tuple[str, str]:
    return row["stratum_axis"], row["stratum_bin"]


def _add_replicates(work: Work, truth: Truth, rows: list[Row]) -> None:
    """Resamples the best settings again: keeping every setting's resamples would take gigabytes."""
    judged = {(shard.labels["tool"], shard.labels["setting"]): shard for shard in work.shards(JudgedCalls)}
    by_search = defaultdict(list)
    for row in rows:
        by_search[row["tool"], row["best_setting"], row["dedup_or_raw"]].append(row)
    for (tool, setting, call_set), wins in by_search.items():
        (hits,) = work.shards(Hits, tool=tool, setting=setting)
        search = load_search(work.store, truth, judged[tool, setting], call_set, Scoring(HitFacts.of(hits).direction))
        for row in wins:
            stratum = Stratum(search, *_stratum_of(row))
            weights = resampling.resample_weights(work.params["bootstrap"], stratum.n_groups)
            row["replicates"] = stratum.grouped_curve.fmax(weights)


def _add_intervals(tools: list[Row], margins: Reals) -> None:
    for row, margin in zip(tools, margins.tolist(), strict=True):
        row["gap_ci_low"], row["gap_ci_high"] = row["gap_to_leader"] - margin, row["gap_to_leader"] + margin
        row["is_distinguishable"] = row["gap_ci_low"] > TIE_TOLERANCE


STEP = Step(
    [Asset(Rankings, reads=[Hits, JudgedCalls, Strata], models=["best_settings"], storage=Storage.PUBLISHED)],
    "results",
    plan,
    build,
    lambda study: study.has_domains,
    on_workers=True,
)
