"""The assets that have one shard per scope and tool, from contig names to scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import listed
from benchmark_assets.store.records import Facts, Labels, describe
from benchmark_assets.study.clusters import Criteria, Predictions
from benchmark_assets.tracks.clusters.contigs import (
    misses_every_prediction,
    naming_warnings,
    refuse_unscorable,
    resolve_contigs,
)
from benchmark_assets.tracks.clusters.loading import refuse_repeated_ids
from benchmark_assets.tracks.clusters.matching import Scene
from benchmark_assets.tracks.clusters.reading_steps import track
from benchmark_assets.tracks.clusters.result import LOWER_BOUND_NOTE, as_json, fields, figures, recall_caveat
from benchmark_assets.tracks.clusters.scoring import score
from benchmark_assets.tracks.clusters.tables import (
    ClusterContigs,
    ClusterMatches,
    ClusterPredictions,
    ClusterScores,
    ContigAliases,
    JudgedClusters,
    JudgedPredictions,
    KnownClusters,
    ScopeContigs,
)

INFERRED = "inferred"
RESULT_FILE = "result.json"  # Kept with each shard of the scores: its `benchmark.json`, without provenance.
NO_NEAR_MISSES = Check(
    "contig_names_agree",
    "No contig in scope has a namesake of another version, and no prediction is on a RefSeq name without an alias.",
    is_blocking=False,
)


class ContigFacts(Facts, frozen=True):
    misses_every_prediction: bool


class Figures(Facts, frozen=True, extra="allow"):
    """The figures of a result, by their place in `benchmark.json`."""


def entries_of(planner: Planner, labels: Labels) -> dict[str, Predictions]:
    """The study's entries that give a tool's predictions for a scope, by their label."""
    return {
        str(index): entry
        for index, entry in enumerate(track(planner).predictions)
        if entry.tool == labels["tool"] and (not entry.scopes or labels["scope"] in entry.scopes)
    }


def inputs_of(planner: Planner, labels: Labels) -> list[Selection]:
    """The known clusters, and the tool's predictions for the scope."""
    entries = entries_of(planner, labels)
    return [planner.select(KnownClusters), *(planner.select(ClusterPredictions, entry=entry) for entry in entries)]


def following(planner: Planner, *schemas: type[Table]) -> Iterator[Task]:
    """A task for each scope and tool, on its shards of these tables. A reason for having none is passed on."""
    for shard in planner.all_shards(schemas[0]):
        uses = [planner.select(schema, **shard.labels) for schema in schemas]
        if all(uses):
            yield Task(shard.labels, uses)
        else:
            shards = (other for schema in schemas for other in planner.all_shards(schema))
            reasons = (other.reason for other in shards if other.labels == shard.labels and other.reason)
            yield Task(shard.labels, not_run=next(reasons, "an earlier asset lacks it"))


def criteria_of(planner: Planner) -> Criteria:
    return Criteria(**track(planner).model_dump(include=set(Criteria.model_fields)))


def notes_of(planner: Planner) -> dict[str, Any]:
    """What every published table says about itself."""
    (truth,) = planner.select(KnownClusters)
    return {
        "experiment": planner.study.name,
        "recall_note": recall_caveat(truth.facts["n_unbounded"]),
        "lower_bound_note": LOWER_BOUND_NOTE,
    }


def plan_contigs(planner: Planner) -> Iterator[Task]:
    clusters = track(planner)
    tools = dict.fromkeys(entry.tool for entry in clusters.predictions)
    for labels in ({"scope": scope, "tool": tool} for scope in clusters.scopes or [INFERRED] for tool in tools):
        entries = entries_of(planner, labels)
        shards = [shard for shard in planner.all_shards(ClusterPredictions) if shard.labels["entry"] in entries]
        if not entries:
            yield Task(labels, not_run="the study does not list this scope for the tool")
        elif reasons := [shard.reason for shard in shards if shard.status != "done"]:
            yield Task(labels, not_run=reasons[0])
        else:
            names = [planner.select(ContigAliases), planner.select(ScopeContigs, scope=labels["scope"])]
            yield Task(labels, [*inputs_of(planner, labels), *names], params=_truth_params(planner))


def build_contigs(work: Work) -> pa.Table:
    scope = work.table(ScopeContigs)["contig"].to_pylist() if work.shards(ScopeContigs) else None
    aliases = {row["alias"]: row["canonical"] for row in work.table(ContigAliases).to_pylist()}
    clusters, predictions = (work.table(schema, ["contig"]) for schema in (KnownClusters, ClusterPredictions))
    contigs = resolve_contigs(clusters, predictions, scope, aliases)
    work.note(ContigFacts(misses_every_prediction=misses_every_prediction(contigs)))
    warnings = naming_warnings(contigs, work.params["is_mibig"])
    work.warn(
        NO_NEAR_MISSES, len(warnings), f"doubt(s) about names in {describe(work.labels)}: {'; '.join(warnings[:5])}"
    )
    return contigs


def plan_matches(planner: Planner) -> Iterator[Task]:
    for task in _scene_tasks(planner):
        scopes = planner.select(ClusterContigs, tool=task.labels["tool"])
        prediction_files = _file_names(task.uses, ClusterPredictions)
        scope_files = _file_names([planner.select(ScopeContigs, scope=task.labels["scope"])], ScopeContigs)
        naming = {
            **_truth_params(planner),
            "scope_file": scope_files or prediction_files,
            "prediction_file": prediction_files,
            "is_outside_every_scope": all(shard.facts["misses_every_prediction"] for shard in scopes),
        }
        yield replace(task, params={**dict(task.params), "naming": naming})


def build_matches(work: Work) -> pa.Table:
    scene = _scene(work)
    if len(work.shards(ClusterPredictions)) > 1:
        refuse_repeated_ids(scene.all_predictions, "region_id")
    refuse_unscorable(work.table(ClusterContigs), **work.params["naming"])
    batches = [scene.matches(overlaps) for overlaps in scene.overlaps()]
    matches = pa.concat_tables(batches) if batches else ClusterMatches.from_rows([])
    return matches.sort_by([("cluster_id", "ascending"), ("region_id", "ascending")])


def plan_judged(planner: Planner) -> Iterator[Task]:
    return _scene_tasks(planner, ClusterMatches)


def build_judged_clusters(work: Work) -> pa.Table:
    return _judged(work)[0]


def build_judged_predictions(work: Work) -> pa.Table:
    return _judged(work)[1]


def plan_scores(planner: Planner) -> Iterator[Task]:
    return _scene_tasks(planner, JudgedClusters, JudgedPredictions)


def build_scores(work: Work) -> pa.Table:
    result = score(_scene(work), work.table(JudgedClusters), work.table(JudgedPredictions))
    (work.folder / RESULT_FILE).write_bytes(as_json(result))
    work.note(Figures(**figures(result), **{"scope.source": fields(result)["scope.source"]}))
    return ClusterScores.from_rows([{"metric": name, "value": float(value)} for name, value in figures(result).items()])


def plan_class_recall(planner: Planner) -> Iterator[Task]:
    for task in following(planner, JudgedClusters):
        yield replace(task, params=notes_of(planner))


def build_class_recall(work: Work) -> pa.Table:
    return work.sql("cluster_class_recall")


def plan_sweep(planner: Planner) -> Iterator[Task]:
    for task in following(planner, ClusterMatches, JudgedClusters, JudgedPredictions):
        if not task.not_run and all(entry.format == "antismash" for entry in entries_of(planner, task.labels).values()):
            yield Task(task.labels, not_run="antiSMASH gives no score")
        else:
            yield replace(task, params=notes_of(planner))


def build_sweep(work: Work) -> pa.Table:
    return work.sql("cluster_sweep")


def _scene_tasks(planner: Planner, *schemas: type[Table]) -> Iterator[Task]:
    for task in following(planner, ClusterContigs, *schemas):
        uses = [*inputs_of(planner, task.labels), *task.uses]
        yield task if task.not_run else Task(task.labels, uses, params={"criteria": criteria_of(planner)})


def _scene(work: Work) -> Scene:
    tables = work.table(KnownClusters), work.table(ClusterPredictions), work.table(ClusterContigs)
    return Scene(*tables, work.params["criteria"])


def _judged(work: Work) -> tuple[pa.Table, pa.Table]:
    scene = _scene(work)
    return scene.judge([scene.overlaps_of(work.table(ClusterMatches))])


def _truth_params(planner: Planner) -> dict[str, bool]:
    return {"is_mibig": track(planner).truth.format == "mibig"}


def _file_names(uses: Sequence[Selection], schema: type[Table]) -> str:
    return listed((file.name for used in uses if used.schema is schema for shard in used for file in shard.inputs), 3)
