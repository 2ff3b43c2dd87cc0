"""The finders of each scope with their figures, for the site and for the export."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from operator import itemgetter

import numpy as np

from benchmark_assets.pages.experiment import Experiment, Row, cited, grouped
from benchmark_assets.statistics.resampling import LEVEL, MIN_GROUPS
from benchmark_assets.tracks.clusters.outcomes import RECALLS, Outcomes
from benchmark_assets.tracks.clusters.paired import PairedRecall, holm
from benchmark_assets.tracks.clusters.planning import clusters_of
from benchmark_assets.tracks.clusters.reading_steps import TruthFacts
from benchmark_assets.tracks.clusters.result import METRICS, is_count, recall_caveat, scope_caveat
from benchmark_assets.tracks.clusters.uncertainty import WILSON

RESAMPLED = "resampled"
MAX_SWEEP_POINTS = 200
SWEEP = ("min_p_bgc", "recall", "n_predictions")


@dataclass(frozen=True)
class Finder:
    tool: str
    version: str | None
    reason: str | None  # Why it has no figures.
    results: dict[str, Row]  # Its rows of `cluster_results`, by metric.
    inputs: Row
    classes: dict[str | None, Row]
    sweep: list[Row]

    @cached_property
    def figures(self) -> dict[str, float]:
        return {metric: row["value"] for metric, row in self.results.items()}

    def shown(self, metric: str) -> Row:
        """A headline figure. benchmark.json has 0 for a ratio or a median of nothing, which is no score."""
        row, total = self.results[metric], METRICS[metric].whole
        if total and not self.figures[total]:
            return {"value": None, "low": None, "high": None, "note": METRICS[metric].when_nothing}
        return {"value": row["value"], "low": row.get("ci_low"), "high": row.get("ci_high"), "note": row["note"]}

    @property
    def record(self) -> Row:
        record: Row = {"tool": self.tool, "not_run": self.reason}
        record["n_clusters_in_scope"] = self.figures.get("scope.n_clusters_in_scope")
        shown = {metric: self.shown(metric) if self.results else {} for metric in METRICS}
        for metric, figure in shown.items():
            record[metric] = figure.get("value")
            if not is_count(metric):
                record |= {f"{metric} ci_{end}": figure.get(end) for end in ("low", "high")}
        notes = (f"{metric}: {figure['note']}" for metric, figure in shown.items() if figure.get("note"))
        return record | {"notes": "; ".join(notes)}


@dataclass(frozen=True)
class Pair:
    """Two finders, of which `a` recovered at least as many clusters."""

    a: str
    b: str
    paired: PairedRecall
    adjusted_p: float  # For all pairs of the scope.

    @property
    def differs(self) -> bool:
        return self.adjusted_p < 1 - LEVEL and self.paired.ci_low > 0

    @property
    def record(self) -> Row:
        paired = self.paired
        return {
            "finder_a": self.a,
            "finder_b": self.b,
            "n_clusters": paired.n_clusters,
            "n_only_a": paired.n_only_a,
            "n_only_b": paired.n_only_b,
            "difference": paired.difference,
            "ci_low": paired.ci_low,
            "ci_high": paired.ci_high,
            "test": paired.test,
            "p_value": paired.p_value,
            "holm_p_value": self.adjusted_p,
            "recalls_differ": self.differs,
        }


@dataclass(frozen=True)
class Scope:
    experiment: Experiment
    name: str
    finders: list[Finder]

    @property
    def subject(self) -> str:
        return f"{self.experiment.name} · scope {self.name}"

    @property
    def scored(self) -> list[Finder]:
        return [finder for finder in self.finders if finder.results]

    @property
    def classes(self) -> list[str | None]:
        return sorted({name for finder in self.finders for name in finder.classes}, key=lambda name: (not name, name))

    @cached_property
    def caveats(self) -> list[str]:
        """What to know before quoting a recall, in sentences."""
        snapshot = self.experiment.snapshot
        (truth,) = snapshot.shards("known_clusters")
        reason = scope_caveat(snapshot.table("cluster_scores", scope=self.name), clusters_of(snapshot.study))
        notes = [recall_caveat(TruthFacts.of(truth).n_unbounded), reason and f"not comparable: {reason}"]
        return [f"{note[0].upper()}{note[1:]}." for note in notes if note and self.scored]

    @property
    def interval_kinds(self) -> set[str]:
        """Those of the headline figures. Results of format 1 have none."""
        shown = [finder.shown(metric) for finder in self.scored for metric in METRICS]
        return {WILSON if WILSON in (each["note"] or "") else RESAMPLED for each in shown if each["low"] is not None}

    @property
    def intervals(self) -> str:
        """What they are, in words that follow "are"."""
        kinds = self.interval_kinds
        wilson = "Wilson intervals, which take the clusters or predictions on one contig as independent"
        if len(kinds) == 2:
            return f"95% intervals from resampled contigs or, where fewer than {MIN_GROUPS} contigs count, {wilson}"
        if WILSON in kinds:
            return f"95% {wilson}. With fewer than {MIN_GROUPS} contigs, the other figures have none"
        return "95% intervals from resampled contigs" if kinds else ""

    @property
    def records(self) -> list[Row]:
        """The headline figures, for a CSV file."""
        return [{"experiment": self.experiment.name, "scope": self.name} | finder.record for finder in self.finders]

    @cached_property
    def outcomes(self) -> dict[str, Outcomes]:
        return {finder.tool: Outcomes.of(self.experiment.snapshot, self.name, finder.tool) for finder in self.scored}

    @cached_property
    def pairs(self) -> dict[str, list[Pair]]:
        """By recall, every two finders that were scored on some cluster in common."""
        return {metric: self._pairs(metric) for metric in RECALLS}

    def _pairs(self, metric: str) -> list[Pair]:
        tested = []
        for a, b in combinations(sorted(self.scored, key=lambda finder: -finder.figures[metric]), 2):
            if paired := self.outcomes[a.tool].against(self.outcomes[b.tool], metric, self.experiment.study.bootstrap):
                tested.append((a.tool, b.tool, paired) if paired.difference >= 0 else (b.tool, a.tool, paired.swapped))
        adjusted = holm([paired.p_value for *_, paired in tested]) if tested else []
        return [Pair(*pair, p_value) for pair, p_value in zip(tested, adjusted, strict=True)]


def scopes(experiment: Experiment, has_tool: Callable[[str], bool] = bool) -> list[Scope]:
    snapshot = experiment.snapshot
    versions = {entry.tool: entry.version for entry in clusters_of(experiment.study).predictions if entry.version}
    results, classes = (
        grouped(experiment.rows(asset, "note"), itemgetter("scope", "tool"))
        for asset in ("cluster_results", "cluster_class_recall")
    )
    finders: dict[str, list[Finder]] = {}
    for shard in snapshot.manifest("cluster_scores").shards:
        key = scope, tool = str(shard.labels["scope"]), str(shard.labels["tool"])
        if not has_tool(tool):
            continue
        sweep = snapshot.table("cluster_sweep", SWEEP, scope=scope, tool=tool)
        shown = np.unique(np.linspace(0, len(sweep) - 1, min(len(sweep), MAX_SWEEP_POINTS)).round().astype(int))
        files = snapshot.inputs([shard] if shard.status == "done" else [])
        finders.setdefault(scope, []).append(
            Finder(
                tool,
                experiment.public(versions.get(tool)),
                experiment.public(shard.reason),
                {row["metric"]: row for row in results[key]},
                # A finder's own files first, since MIBiG's folder has thousands.
                cited(sorted(files, key=lambda file: file.labels.get("role") == "truth")),
                {row["cluster_class"]: row for row in classes[key]},
                sweep.take(shown).to_pylist(),
            )
        )
    return [Scope(experiment, name, sorted(found, key=lambda finder: finder.tool)) for name, found in finders.items()]
