"""Reading the protein track's searches that have no positions. The others' pairs are in `hits`."""

from collections.abc import Iterator

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.searches.finding import find_searches
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.tracks.homology.needs import has_searches_without_positions
from benchmark_assets.tracks.homology.pairs.sieve import Sieve
from benchmark_assets.tracks.homology.reading import (
    ALL_KEPT,
    HowToRead,
    batches,
    protein_indexes,
    reading_task,
    select_proteins,
)
from benchmark_assets.tracks.homology.rows import PAIR_COLUMNS, judged, merit_of, named, numbers, with_labels
from benchmark_assets.tracks.homology.tables import ProteinPairs
from benchmark_assets.tracks.homology.truths import domain_sets, load_truth, select_truths
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Families, Proteins, Sequences
from benchmark_assets.tracks.proteins.searching import SPACE


class ForTruthSets(HowToRead, frozen=True):
    truth_sets: list[str]


def plan(planner: Planner) -> Iterator[Task[ForTruthSets]]:
    truth_sets = domain_sets(planner.study)
    for search in find_searches(planner, SPACE):
        if not search.entry.has_positions and (relative := search.labels["relative"]) in planner.study.relatives:
            proteins = select_proteins(planner, relative)
            params = ForTruthSets(layout=search.entry.layout, truth_sets=truth_sets)
            yield reading_task(
                search, search.labels, [*proteins, *select_truths(planner, relative, truth_sets)], params
            )


def build(work: Work[ForTruthSets]) -> None:
    truths = {name: load_truth(work, work.labels["relative"], name) for name in work.params.truth_sets}
    queries, targets = protein_indexes(work)
    reader = SearchReader(work.files, work.params.layout, queries, targets, threads=work.threads)
    sieves = {name: Sieve(truth) for name, truth in truths.items()}
    # A truth numbers the annotated proteins only.
    as_query = {name: numbers(queries.accessions, truth.queries) for name, truth in truths.items()}
    as_target = {name: numbers(targets.accessions, truth.targets) for name, truth in truths.items()}
    for rows in batches(work, reader):
        query, target, score = (rows[name].to_numpy() for name in PAIR_COLUMNS)
        merit = merit_of(score, reader.lower_is_better)
        for name, truth in truths.items():
            sieves[name].add(judged(truth, as_query[name].take(query), as_target[name].take(target), merit))
    for part, (name, truth) in enumerate(truths.items()):
        pairs = named(sieves[name].pairs(), truth, reader.lower_is_better)
        work.write(ProteinPairs, with_labels({"truth_set": name}, pairs), part)


STEP = Step(
    [
        Asset(
            ProteinPairs,
            reads=[SearchFiles, BaselineRuns, Sequences, Proteins, Annotations, Families],
            checks=[ALL_KEPT],
            storage=Storage.BULKY,
        )
    ],
    "homology",
    plan,
    build,
    has_searches_without_positions,
    on_workers=True,
    survives_refusals=True,
)
