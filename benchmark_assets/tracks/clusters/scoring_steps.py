"""The steps that take each scope and tool from contig names to scores."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace

import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Params, Selection, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import listed
from benchmark_assets.store.records import Facts, Labels, describe
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.clusters.contigs import (
    misses_every_prediction,
    naming_warnings,
    refuse_unscorable,
    resolve_contigs,
)
from benchmark_assets.tracks.clusters.loading import refuse_repeated_ids
from benchmark_assets.tracks.clusters.matching import Matcher
from benchmark_assets.tracks.clusters.planning import clusters_of, entries_of, tasks_after
from benchmark_assets.tracks.clusters.result import as_json, figures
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
from benchmark_assets.tracks.clusters.uncertainty import Uncertainty, uncertainties

INFERRED = "inferred"
RESULT_FILE = "result.json"  # Kept with each shard of the matches: its `benchmark.json`, without provenance.
NO_NEAR_MISSES = Check(
    "contig_names_agree",
    "No contig in scope has a namesake of another version, and no prediction is on a RefSeq name without an alias.",
    is_blocking=False,
)


class ContigParams(Params, frozen=True):
    is_mibig: bool


class ContigFacts(Facts, frozen=True):
    misses_every_prediction: bool


class ScoringParams(ContigParams, frozen=True):
    criteria: Criteria
    bootstrap: Bootstrap
    # For a refusal.
    scope_file: str
    prediction_file: str
    is_outside_every_scope: bool


def plan_contigs(planner: Planner) -> Iterator[Task[ContigParams]]:
    section = clusters_of(planner.study)
    tools = dict.fromkeys(entry.tool for entry in section.predictions)
    params = ContigParams(is_mibig=section.truth.format == "mibig")
    for labels in ({"scope": scope, "tool": tool} for scope in section.scopes or [INFERRED] for tool in tools):
        entries = entries_of(planner, labels)
        shards = [shard for shard in planner.all_shards(ClusterPredictions) if shard.labels["entry"] in entries]
        if not entries:
            yield Task(labels, not_run="the study does not list this scope for the tool")
        elif reasons := [shard.reason for shard in shards if shard.status != "done"]:
            yield Task(labels, not_run=reasons[0])
        else:
            names = [planner.select(ContigAliases), planner.select(ScopeContigs, scope=labels["scope"])]
            yield Task(labels, [planner.select(KnownClusters), *_predictions(planner, labels), *names], params=params)


def build_contigs(work: Work[ContigParams]) -> pa.Table:
    scope = work.table(ScopeContigs)["contig"].to_pylist() if work.shards(ScopeContigs) else None
    aliases = {row["alias"]: row["canonical"] for row in work.table(ContigAliases).to_pylist()}
    clusters, predictions = (work.table(schema, ["contig"]) for schema in (KnownClusters, ClusterPredictions))
    contigs = resolve_contigs(clusters, predictions, scope, aliases)
    work.note(ContigFacts(misses_every_prediction=misses_every_prediction(contigs)))
    warnings = naming_warnings(contigs, work.params.is_mibig)
    work.warn(
        NO_NEAR_MISSES, len(warnings), f"doubt(s) about names in {describe(work.labels)}: {'; '.join(warnings[:5])}"
    )
    return contigs


def plan_scores(planner: Planner) -> Iterator[Task[ScoringParams]]:
    section = clusters_of(planner.study)

    def params(labels: Labels) -> ScoringParams:
        prediction_files = _file_names(_predictions(planner, labels))
        in_each_scope = map(ContigFacts.of, planner.select(ClusterContigs, tool=labels["tool"]))
        return ScoringParams(
            is_mibig=section.truth.format == "mibig",
            criteria=section.criteria,
            bootstrap=planner.study.bootstrap,
            scope_file=_file_names([planner.select(ScopeContigs, scope=labels["scope"])]) or prediction_files,
            prediction_file=prediction_files,
            is_outside_every_scope=all(facts.misses_every_prediction for facts in in_each_scope),
        )

    for task in tasks_after(planner, [ClusterContigs], params):
        uses = [planner.select(KnownClusters), *_predictions(planner, task.labels), *task.uses]
        yield task if task.not_run else replace(task, uses=uses)


def build_scores(work: Work[ScoringParams]) -> None:
    params, contigs = work.params, work.table(ClusterContigs)
    matcher = Matcher(work.table(KnownClusters), work.table(ClusterPredictions), contigs, params.criteria)
    if len(work.shards(ClusterPredictions)) > 1:
        refuse_repeated_ids(matcher.all_predictions, "region_id")
    refuse_unscorable(
        contigs, params.scope_file, params.prediction_file, params.is_mibig, params.is_outside_every_scope
    )
    overlaps = list(matcher.overlaps())
    matches = pa.concat_tables(map(matcher.matches, overlaps)) if overlaps else ClusterMatches.from_rows([])
    work.write(ClusterMatches, matches.sort_by([("cluster_id", "ascending"), ("region_id", "ascending")]))

    clusters, predictions = matcher.judge(overlaps)
    work.write(JudgedClusters, clusters)
    work.write(JudgedPredictions, predictions)

    result = score(matcher, clusters, predictions)
    (work.folder / RESULT_FILE).write_bytes(as_json(result))
    values = figures(result)
    known = uncertainties(matcher, clusters, predictions, values, params.bootstrap)
    rows = [{"metric": name, "value": float(values[name]), **asdict(known.get(name, Uncertainty()))} for name in values]
    work.write(ClusterScores, ClusterScores.from_rows(rows))


def _predictions(planner: Planner, labels: Labels) -> list[Selection]:
    return [planner.select(ClusterPredictions, entry=entry) for entry in entries_of(planner, labels)]


def _file_names(uses: Iterable[Selection]) -> str:
    return listed((file.name for used in uses for shard in used for file in shard.inputs), 3)
