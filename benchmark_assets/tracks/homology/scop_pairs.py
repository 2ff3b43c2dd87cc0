"""Reading each search of the SCOP domains."""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Task
from benchmark_assets.engine.work import Work
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.searches.finding import find_searches
from benchmark_assets.searches.protein_index import ProteinIndex
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.tracks.homology.chance import EvalueTally, write_chance
from benchmark_assets.tracks.homology.classes import rewritings
from benchmark_assets.tracks.homology.needs import has_scop
from benchmark_assets.tracks.homology.pairs.sieve import Pairs, Sieve
from benchmark_assets.tracks.homology.pairs.truth import UNRELATED
from benchmark_assets.tracks.homology.reading import ALL_KEPT, HowToRead, batches, reading_task
from benchmark_assets.tracks.homology.rows import PAIR_COLUMNS, merit_of, named
from benchmark_assets.tracks.homology.searching import SPACE
from benchmark_assets.tracks.homology.tables import ScopDomains, ScopEvalues, ScopEvaluesByQuery, ScopPairs
from benchmark_assets.tracks.homology.truths import load_truth


def plan(planner: Planner) -> Iterator[Task[HowToRead]]:
    for search in find_searches(planner, SPACE):
        labels = {name: search.labels[name] for name in ("tool", "setting")}
        yield reading_task(search, labels, [planner.select(ScopDomains)], HowToRead(layout=search.entry.layout))


def build(work: Work[HowToRead]) -> None:
    truth = load_truth(work, None, None)
    # Lengths are left out: a structure may have other residues than its FASTA record, and positions are not scored.
    domains = work.table(ScopDomains, ["protein", "position"])
    superfamilies = pa.table({"protein": truth.queries, "family": pc.cast(truth.group, pa.string())})
    index = ProteinIndex(domains, superfamilies, rewritings=rewritings)
    reader = SearchReader(work.files, work.params.layout, index, index, with_evalue=True, threads=work.threads)
    sieve, evalues = Sieve(truth), EvalueTally(work.params.layout, len(domains), len(domains))
    for rows in batches(work, reader):
        query, target, score = (rows[name].to_numpy() for name in PAIR_COLUMNS)
        pairs = Pairs.of_rows(truth, query, target, merit_of(score, reader.lower_is_better))
        sieve.add(pairs)
        evalues.add_rows(rows, pairs.kinship == UNRELATED)
    work.write(ScopPairs, named(sieve.pairs(), truth, reader.lower_is_better))
    write_chance(work, (ScopEvalues, ScopEvaluesByQuery), truth.queries, evalues.found("evalue"))


_READS = [SearchFiles, BaselineRuns, ScopDomains]
STEP = Step(
    [
        Asset(ScopPairs, _READS, checks=[ALL_KEPT], storage=Storage.BULKY),
        Asset(ScopEvalues, _READS),
        Asset(ScopEvaluesByQuery, _READS, storage=Storage.BULKY),
    ],
    "homology",
    plan,
    build,
    has_scop,
    on_workers=True,
    survives_refusals=True,
)
