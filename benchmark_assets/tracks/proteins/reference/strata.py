"""The subsets of true annotations that are scored apart."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.names import accession
from benchmark_assets.formats.text.name_lists import read_names
from benchmark_assets.inputs.tables import FastaFiles
from benchmark_assets.store.records import describe
from benchmark_assets.tracks.proteins.reference.axes import AXES, SUBSET
from benchmark_assets.tracks.proteins.reference.tables import (
    Annotations,
    Families,
    Identity,
    Plddt,
    Proteins,
    Reachability,
    Strata,
)
from benchmark_assets.tracks.proteins.reference.traits import bins_on, meet

SUBSETS_DIVIDE = Check(
    "subsets_divide_truth", "Each of the study's subsets holds some annotations, and not all.", is_blocking=False
)


class Division(Params, frozen=True):
    reachable_via: str | None
    axes: list[str]
    subsets: dict[str, str | None]  # The condition of each, if it has one.
    # Identity is known only for other truth sets or tools, so a subset by identity is expected to be empty here.
    has_identity_elsewhere: bool


def plan(planner: Planner) -> Iterator[Task[Division]]:
    study = planner.study
    lists = planner.files(FastaFiles, role=SUBSET)
    for reachability in planner.select(Reachability):
        name, relative = str(reachability.labels["truth_set"]), reachability.labels["relative"]
        truth, identity = study.truth_sets[name], planner.select(Identity, **reachability.labels)
        uses = [
            Selection(Reachability, [reachability]),
            identity,
            planner.select(Plddt),
            planner.select(Families, truth_set=name),
            planner.select(Proteins, relative=None),
            *(planner.select(Annotations, truth_set=n, relative=None) for n in (name, truth.reachable_via) if n),
        ]
        division = Division(
            reachable_via=truth.reachable_via,
            axes=[
                axis.name
                for axis in AXES.values()
                if axis.name != SUBSET and axis.applies(truth.kind, relative if identity else None)
            ],
            subsets={name: subset.where for name, subset in study.subsets.items()},
            has_identity_elsewhere=bool(planner.select(Identity)) and not identity,
        )
        yield Task(reachability.labels, uses, lists, division)


def build(work: Work[Division]) -> pa.Table:
    traits = work.sql("annotation_traits")
    bins = [(name, bins_on(AXES[name], traits)) for name in work.params.axes]
    bins += [(SUBSET, pc.if_else(_subset(work, name, traits), name, None)) for name in work.params.subsets]
    located = traits.select(["protein", "family", "start", "end"])
    memberships = [
        located.append_column("stratum_axis", pa.repeat(axis, len(located))).append_column("stratum_bin", bin)
        for axis, bin in bins
    ]
    return work.sql("strata", memberships=pa.concat_tables(memberships).drop_null())


def _subset(work: Work[Division], name: str, traits: pa.Table) -> NDArray[np.bool_]:
    from benchmark_assets.study.conditions import columns_in

    condition = work.params.subsets[name]
    is_inside = meet(work.db, condition, traits) if condition else np.ones(len(traits), bool)
    if files := [file for file in work.files if file.labels[SUBSET] == name]:
        proteins = pa.array({accession(typed) for file in files for typed in read_names(file.path)}, pa.string())
        is_inside = is_inside & np.asarray(pc.is_in(traits["protein"], proteins))
    is_expected = work.params.has_identity_elsewhere and condition and "identity" in columns_in(condition)
    if is_inside.all() == is_inside.any() and not is_expected:
        share = "all" if is_inside.any() else "none"
        detail = f"subset, {name}, holds {share} of the {len(traits):,} annotations of {describe(work.labels)}"
        work.warn(SUBSETS_DIVIDE, 1, detail)
    return is_inside


_TRAITS = [
    *("reachability.protein", "reachability.start", "reachability.end", "reachability.is_reachable"),
    *("annotations.own_family", "families.clan", "proteins.length", "identity.identity", "plddt.plddt"),
]
STEP = Step(
    [
        Asset(
            Strata,
            reads=[FastaFiles],
            models=["strata", "annotation_traits"],
            checks=[SUBSETS_DIVIDE],
            lineage={"stratum_bin": _TRAITS},
        )
    ],
    "subsets",
    plan,
    build,
    lambda study: study.has_domains,
)
