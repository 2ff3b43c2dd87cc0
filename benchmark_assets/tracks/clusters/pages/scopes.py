"""The cluster comparison: in each scope, the finders' headline figures, recall by class and sweep over the score."""

from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from benchmark_assets.pages.experiment import Experiment, Row, cited, grouped
from benchmark_assets.tracks.clusters.result import HEADLINES

MAX_SWEEP_POINTS = 200
SWEEP = ("min_p_bgc", "recall", "n_predictions")


@dataclass(frozen=True)
class Finder:
    tool: str
    version: str | None
    reason: str | None  # Why it has no figures.
    figures: dict[str, float]
    notes: dict[str, str | None]
    inputs: Row
    classes: dict[str | None, Row]
    sweep: dict[str, list[float]]


@dataclass(frozen=True)
class Scope:
    name: str
    finders: list[Finder]

    @property
    def scored(self) -> list[Finder]:
        return [finder for finder in self.finders if finder.figures]

    @property
    def classes(self) -> list[str | None]:
        return sorted({name for finder in self.finders for name in finder.classes}, key=lambda name: (not name, name))

    @property
    def caveats(self) -> list[str]:
        """The notes on the headline figures. That some are lower bounds is in their titles."""
        metrics = [headline.metrics[0] for headline in HEADLINES if not headline.is_lower_bound]
        notes = {note for finder in self.scored for metric in metrics if (note := finder.notes[metric])}
        return sorted(note for note in notes if not any(note != other and note in other for other in notes))


def scopes(experiment: Experiment) -> list[Scope]:
    snapshot, track = experiment.snapshot, experiment.study.clusters
    if not track:
        return []
    versions = {entry.tool: entry.version for entry in track.predictions if entry.version}
    results, classes = (
        grouped(experiment.rows(asset, "note"), itemgetter("scope", "tool"))
        for asset in ("cluster_results", "cluster_class_recall")
    )
    finders: dict[str, list[Finder]] = {}
    for shard in snapshot.manifest("cluster_scores").shards:
        key = scope, tool = str(shard.labels["scope"]), str(shard.labels["tool"])
        sweep = snapshot.table("cluster_sweep", SWEEP, scope=scope, tool=tool)
        shown = np.unique(np.linspace(0, len(sweep) - 1, min(len(sweep), MAX_SWEEP_POINTS)).round().astype(int))
        files = snapshot.inputs([shard] if shard.status == "done" else [])
        finders.setdefault(scope, []).append(
            Finder(
                tool,
                versions.get(tool),
                shard.reason and experiment.public(shard.reason),
                {row["metric"]: row["value"] for row in results[key]},
                {row["metric"]: row["note"] for row in results[key]},
                # A finder's own files first, since MIBiG's folder has thousands.
                cited(sorted(files, key=lambda file: file.labels.get("role") == "truth")),
                {row["cluster_class"]: row for row in classes[key]},
                sweep.take(shown).to_pydict(),
            )
        )
    return [Scope(name, sorted(found, key=lambda finder: finder.tool)) for name, found in finders.items()]
