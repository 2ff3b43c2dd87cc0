"""The mean AlphaFold confidence of each query, as a measure of disorder."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Params, Task
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.text.cells import Column
from benchmark_assets.formats.text.percentages import read_percentages
from benchmark_assets.formats.truth.alphafold import Model, holds_models, read_models
from benchmark_assets.inputs.tables import PlddtFiles
from benchmark_assets.tracks.proteins.reference.tables import Plddt, Proteins


def plan(planner: Planner) -> Iterator[Task[Params]]:
    yield Task(uses=[planner.select(Proteins, relative=None)], files=planner.files(PlddtFiles))


def build(work: Work[Params]) -> pa.Table:
    queries = set(work.table(Proteins, ["protein"])["protein"].to_pylist())
    paths = [file.path for file in work.files]
    tables = [path for path in paths if not holds_models(path)]
    means = {key[0]: mean for key, mean in read_percentages(tables, [Column("protein")], "plddt", queries).items()}
    # What a table states stands, and models fill in the rest.
    means |= _means(read_models(filter(holds_models, paths), queries - means.keys()))
    if not means:
        remedy = "Name rows and model files by the accessions of the queries' FASTA file"
        raise InputError(listed(file.name for file in work.files), "there is no pLDDT for any query", remedy)
    return Plddt.from_rows([{"protein": protein, "plddt": means[protein]} for protein in sorted(means)])


def _means(models: Iterable[Model]) -> dict[str, float]:
    fragments: dict[str, dict[int, Model]] = defaultdict(dict)
    for model in models:
        other = fragments[model.protein].setdefault(model.offset, model)
        if not np.array_equal(other.plddt, model.plddt):
            raise InputError(model.source, f"{other.source} is another model of the same residues", "Keep one of them")
    return {protein: _mean([parts[offset] for offset in sorted(parts)]) for protein, parts in fragments.items()}


def _mean(fragments: list[Model]) -> float:
    _, residues = np.unique(np.concatenate([fragment.positions for fragment in fragments]), return_inverse=True)
    by_residue = np.bincount(residues, np.concatenate([fragment.plddt for fragment in fragments]))
    # Rounded, so that a mean on the edge of a bin is not a hair below it.
    return round(math.fsum(by_residue / np.bincount(residues)) / len(by_residue), 10)


STEP = Step(
    [Asset(Plddt, reads=[PlddtFiles, Proteins])],
    "subsets",
    plan,
    build,
    lambda study: study.has_domains and bool(study.plddt),
)
