"""Gathering what the tracks give the export, fit for others to see."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.figures.figure import Figure
from benchmark_assets.pages.experiment import Experiment
from benchmark_assets.paper import costs
from benchmark_assets.paper.parts import Paper, Selection, Table, require_among
from benchmark_assets.store.privacy import Privacy
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.registry import tracks_of

MAX_NAME_LETTERS = 120


def contents(snapshot: Snapshot, selection: Selection) -> Paper:
    experiment = Experiment(snapshot)
    _require_known(experiment, selection)
    parts = [track.paper(experiment, selection) for track in tracks_of(snapshot.study)]
    paper = sum([*parts, costs.paper(snapshot, selection)], Paper(methods=[_opening(snapshot)]))
    require_among("--stratum", {selection.stratum} - {"all"}, dict.fromkeys(paper.strata))
    figures = [figure for figure in paper.figures if figure.rows]
    tables = [table for table in paper.tables if table.records]
    if not figures and not tables:
        raise BenchmarkError(f"{snapshot.store.out} has no scores under these filters. Its Coverage page says why.")
    public = Privacy(snapshot).within
    return Paper(
        [replace(figure, rows=public(figure.rows), words=public(figure.words)) for figure in _as_files(figures)],
        [Table(**public(vars(table))) for table in _as_files(tables)],
        public(list(dict.fromkeys(paper.methods))),
    )


def tools_asked(snapshot: Snapshot, words: Sequence[str]) -> dict[str, list[str]]:
    """Each word is a tool, or TOOL:SETTING. Either name may itself hold a colon."""
    known: dict[str, tuple[str, list[str]]] = {}
    for asset in snapshot.assets if words else ():
        for shard in snapshot.manifest(asset).shards:
            if tool := shard.labels.get("tool"):
                known[tool] = tool, []
                if setting := shard.labels.get("setting"):
                    known.setdefault(f"{tool}:{setting}", (tool, [setting]))
    asked: dict[str, list[str]] = {}
    for word in words:
        require_among("--tool", [word], sorted(name for name in known if ":" in word or not known[name][1]))
        asked.setdefault(known[word][0], []).extend(known[word][1])
    return asked


def _require_known(experiment: Experiment, selection: Selection) -> None:
    """The protein track checks the values of its own filters."""
    study = experiment.study
    require_among("--truth-set", [selection.truth_set], study.truth_sets)
    require_among("--relative", selection.relatives, study.relatives)
    require_among("--scope", [selection.scope], _scopes(experiment))
    if not study.has_domains:
        require_among("--calls", [selection.calls], ())
        require_among("--metric", [selection.metric], ())


def _scopes(experiment: Experiment) -> list[str]:
    clusters = experiment.study.clusters
    return list(clusters.scopes or ["inferred"]) if clusters else []


def _opening(snapshot: Snapshot) -> str:
    version = snapshot.provenance["packages"]["benchmark-assets"]
    return f"Tools were compared with benchmark-assets {version} (study {snapshot.study.name})."


def _as_files[Exhibit: (Figure, Table)](exhibits: Sequence[Exhibit]) -> Iterator[Exhibit]:
    """With names that any file system and LaTeX take, and that differ even where case is ignored."""
    taken = set()
    for exhibit in exhibits:
        name = stem = re.sub(r"[^A-Za-z0-9-]+", "_", exhibit.name).strip("_-")[-MAX_NAME_LETTERS:]
        for number in range(2, len(exhibits) + 2):
            if name.lower() not in taken:
                break
            name = f"{stem}_{number}"
        taken.add(name.lower())
        yield replace(exhibit, name=name)
