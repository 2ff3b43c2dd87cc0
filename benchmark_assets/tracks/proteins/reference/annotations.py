"""The true annotations of each proteome, and which of the queries' a relative could have supplied."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.store.records import describe
from benchmark_assets.tracks.proteins.reference.families import clans_of
from benchmark_assets.tracks.proteins.reference.mismatches import refuse_two_releases
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Proteins, Reachability, TruthRows
from benchmark_assets.tracks.proteins.reference.truth_rows import truth_rows_of

ON_PROTEINS = Check("truth_lies_on_proteins", "Every annotation lies within a protein of its proteome.")
FITS = Check(
    "truth_fits_sequences",
    "No annotation was dropped for ending past its protein, or for describing another sequence.",
    is_blocking=False,
)


def annotations_of(planner: Planner, truth_set: str | None, relative: str | None) -> list[Selection]:
    """A truth set on the queries and, unless the tool is direct, on a relative."""
    sides = dict.fromkeys([None, relative])
    return [planner.select(Annotations, truth_set=truth_set, relative=side) for side in sides]


def plan_annotations(planner: Planner) -> Iterator[Task[Params]]:
    for truth_set in planner.study.truth_sets:
        rows, clans = truth_rows_of(planner, truth_set), clans_of(planner, truth_set)
        for relative in (None, *planner.study.relatives):
            uses = [rows, clans, planner.select(Proteins, relative=relative)]
            yield Task({"truth_set": truth_set, "relative": relative}, uses)


def build_annotations(work: Work[Params]) -> pa.Table:
    misfits = work.sql("misfit_annotations").to_pylist()
    dropped = listed((f"{row['protein']} {row['misfit']} ({row['file']}, line {row['line']})" for row in misfits), 3)
    work.warn(FITS, len(misfits), f"annotation(s) of {describe(work.labels)} dropped: {dropped}")
    annotations = work.sql("family_annotations")
    if not len(annotations) and work.labels["relative"] is None:
        raise InputError(
            listed(shard.labels["file"] for shard in work.shards(TruthRows)),
            f"truth set {work.labels['truth_set']} has no annotation on any query"
            + (f" (dropped: {dropped})" if misfits else ""),
            "Add the queries' annotations, under the accessions that their FASTA file uses",
        )
    refuse_two_releases(annotations, describe(work.labels))
    return work.sql("annotations", family_annotations=annotations)


class Via(Params, frozen=True):
    reachable_via: str | None


def plan_reachability(planner: Planner) -> Iterator[Task[Via]]:
    study = planner.study
    direct = [None] if any(search.is_direct for search in study.searches) else []
    for name, truth in study.truth_sets.items():
        for relative in (*direct, *study.relatives):
            uses = annotations_of(planner, name, relative)
            if truth.reachable_via:
                uses += annotations_of(planner, truth.reachable_via, relative)
            yield Task({"truth_set": name, "relative": relative}, uses, params=Via(reachable_via=truth.reachable_via))


def build_reachability(work: Work[Via]) -> pa.Table:
    return work.sql("reachability")


STEPS: list[Step[Any]] = [
    Step(
        [Asset(Annotations, models=["annotations", "misfit_annotations"], checks=[ON_PROTEINS, FITS])],
        "reference",
        plan_annotations,
        build_annotations,
        lambda study: study.has_domains,
        on_workers=True,
    ),
    Step(
        [Asset(Reachability, models=["reachability"])],
        "subsets",
        plan_reachability,
        build_reachability,
        lambda study: study.has_domains,
    ),
]
