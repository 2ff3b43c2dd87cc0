"""Choosing the queries: all of their FASTA file, a list of accessions, or a seeded sample."""

import hashlib
from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step, Storage
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.names import accession
from benchmark_assets.formats.text.name_lists import read_names
from benchmark_assets.formats.text.tables import plain
from benchmark_assets.inputs.tables import FastaFiles
from benchmark_assets.searches.fasta import publish_fasta
from benchmark_assets.store.records import InputFile
from benchmark_assets.tracks.proteins.reference.tables import Proteins, Sequences, TruthRows

_LIST_HEADERS = ("accession", "accessions", "entry", "protein", "id")


class Draw(Params, frozen=True):
    sample: int | None = None
    seed: int = 0


def plan(planner: Planner) -> Iterator[Task[Draw]]:
    queries = planner.study.queries
    assert queries
    yield Task(
        {"relative": None},
        [planner.select(Sequences, relative=None), *([planner.select(TruthRows)] if queries.sample else [])],
        planner.files(FastaFiles, role="accessions"),
        Draw(sample=queries.sample, seed=queries.seed),
    )
    for relative in planner.study.relatives_and_decoys:
        yield Task({"relative": relative}, [planner.select(Sequences, relative=relative)], params=Draw())


def build(work: Work[Draw]) -> pa.Table:
    proteins = _chosen(work)
    publish_fasta(work, work.labels["relative"] or "queries", proteins)
    return proteins


def _chosen(work: Work[Draw]) -> pa.Table:
    proteins = work.table(Sequences)
    if not (work.files or work.params.sample):
        return proteins
    chosen = set(proteins["protein"].to_pylist())
    if work.files:
        chosen = {name for file in work.files for name in _listed_accessions(file, chosen)}
    if sample := work.params.sample:
        rows = work.sql("placed_truth_rows", proteins=proteins)
        annotated = chosen.intersection(rows["protein"].filter(rows["misfit"].is_null()).to_pylist())
        # Ranking by a hash keeps the sample when the FASTA file is reordered, and most of it across releases.
        seed = work.params.seed
        chosen = set(sorted(annotated, key=lambda name: hashlib.sha256(f"{seed}:{name}".encode()).digest())[:sample])
    return proteins.filter(pc.is_in(proteins["protein"], pa.array(chosen, pa.string())))


def _listed_accessions(file: InputFile, known: set[str]) -> set[str]:
    lines = {accession(name): line for name, line in read_names(file.path).items()}
    unknown = [name for name in lines if name not in known and plain(name) not in _LIST_HEADERS]
    if unknown:
        cause = f"the queries' FASTA file has no {listed(unknown)}"
        raise InputError(file.path, cause, "Remove those names, or give the proteome that has them", lines[unknown[0]])
    if known.isdisjoint(lines):
        raise InputError(file.path, "it lists no protein", "Write one accession a line")
    return known.intersection(lines)


STEP = Step(
    [Asset(Proteins, reads=[FastaFiles, Sequences], models=["placed_truth_rows"], storage=Storage.BULKY)],
    "reference",
    plan,
    build,
    lambda study: study.has_domains,
)
