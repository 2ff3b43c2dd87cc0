"""How many pairs a search of a decoy reports. All of them are chance."""

from collections.abc import Iterator

import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.formats.hits.direction import is_lower_better
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.searches.finding import FoundSearch, find_searches
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.tracks.homology.chance import Chance, EvalueTally, write_chance
from benchmark_assets.tracks.homology.needs import has_decoys
from benchmark_assets.tracks.homology.pairs.tally import Tally
from benchmark_assets.tracks.homology.reading import (
    ALL_KEPT,
    HowToRead,
    batches,
    protein_indexes,
    reading_task,
    select_proteins,
)
from benchmark_assets.tracks.homology.rows import PAIR_COLUMNS
from benchmark_assets.tracks.homology.tables import Decoys, DecoysByQuery
from benchmark_assets.tracks.homology.truths import domain_sets
from benchmark_assets.tracks.proteins.reference.tables import Proteins, Sequences
from benchmark_assets.tracks.proteins.scores.tables import Scores
from benchmark_assets.tracks.proteins.searching import SPACE

_CUTOFF = {"dedup_or_raw": "projected", "stratum_axis": "all", "metric": "fmax_cutoff"}


class AtCutoffs(HowToRead, frozen=True):
    truth_sets: list[str]
    why_no_cutoff: str  # Where the real search's scores give none.


def plan(planner: Planner) -> Iterator[Task[AtCutoffs]]:
    study = planner.study
    searches = {tuple(search.labels.values()): search for search in find_searches(planner, SPACE)}
    for (tool, setting, decoy), search in searches.items():
        if not (decoy and (relative := study.decoys.get(decoy))):
            continue
        uses = select_proteins(planner, decoy)
        scores = planner.select(Scores, tool=tool, setting=setting, relative=relative)
        if not scores:
            reason = f"it has no Fmax on {relative}"
        elif _ranking(searches[tool, setting, relative]) != _ranking(search):
            reason = f"on {relative} it is ranked by another score"
        else:
            reason = f"it makes no call on {relative}"
            uses.append(scores)
        params = AtCutoffs(layout=search.entry.layout, truth_sets=domain_sets(study), why_no_cutoff=reason)
        yield reading_task(search, {"experiment": study.name, **search.labels}, uses, params)


def _ranking(search: FoundSearch) -> tuple[str | None, bool]:
    return search.entry.score, is_lower_better(search.entry.layout)


def build(work: Work[AtCutoffs]) -> None:
    of_fmax = work.table(Scores, ["truth_set", "value"], **_CUTOFF).filter(pc.field("value").is_valid())
    cutoffs = dict(zip(*of_fmax.to_pydict().values(), strict=True))
    queries, targets = protein_indexes(work)
    sizes = len(queries.accessions), len(targets.accessions)
    reader = SearchReader(work.files, work.params.layout, queries, targets, with_evalue=True, threads=work.threads)
    scores, evalues = Tally(list(cutoffs.values()), reader.lower_is_better, *sizes), EvalueTally(reader.layout, *sizes)
    for rows in batches(work, reader):
        scores.add(*(rows[name].to_numpy() for name in PAIR_COLUMNS))
        evalues.add_rows(rows)
    counts = dict(zip(cutoffs, scores.counts(), strict=True))
    at_fmax = [
        Chance({"truth_set": name, "cutoff": cutoffs[name]}, counts[name])
        if name in cutoffs
        else Chance({"truth_set": name}, None, f"no cutoff: {work.params.why_no_cutoff}")
        for name in work.params.truth_sets
    ]
    write_chance(work, (Decoys, DecoysByQuery), queries.accessions, [*at_fmax, *evalues.found("cutoff")])


_READS = [SearchFiles, BaselineRuns, Sequences, Proteins, Scores]
STEP = Step(
    [
        Asset(Decoys, _READS, checks=[ALL_KEPT], storage=Storage.PUBLISHED),
        Asset(DecoysByQuery, _READS, storage=Storage.BULKY),
    ],
    "homology",
    plan,
    build,
    has_decoys,
    on_workers=True,
    survives_refusals=True,
)
