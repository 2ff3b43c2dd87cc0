"""Reading some shards' rows from a file that may hold those of other shards too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from benchmark_assets.store.records import Labels, Shard


def by_folder(shards: Iterable[Shard]) -> list[list[Shard]]:
    groups = defaultdict(list)
    for shard in shards:
        groups[shard.asset, shard.folder].append(shard)
    return list(groups.values())


def fill_their_files(shards: Iterable[Shard]) -> bool:
    """Whether no other shard has rows in these shards' files."""
    return all(len(sharing) == sharing[0].n_sharing for sharing in by_folder(shards))


def read_part(
    path: Path, shards: Sequence[Shard], columns: Sequence[str], is_encoded: bool, labels: Labels
) -> pa.Table:
    wanted = {name: value for name, value in labels.items() if name not in shards[0].labels}
    with pq.ParquetFile(path, read_dictionary=columns if is_encoded else None) as file:
        rows = file.read(list(columns), use_threads=False)
        stored = file.schema.names
    # A label that is the same throughout a batch need not be a column.
    own = ({name: shard.labels[name] for name in stored if name in shard.labels} for shard in shards)
    choices = [wanted] if fill_their_files(shards) else [choice | wanted for choice in own]
    if not choices[0]:
        return rows
    with pq.ParquetFile(path, read_dictionary=list(choices[0])) as file:
        keys = file.read(list(choices[0]), use_threads=False)
    is_chosen = reduce(np.logical_or, (_have(keys, choice) for choice in choices))
    return rows if is_chosen.all() else rows.filter(is_chosen)


def _have(keys: pa.Table, labels: Labels) -> NDArray[np.bool_]:
    found = np.ones(len(keys), bool)
    for name in keys.column_names:
        column = keys[name].combine_chunks()
        if labels[name] is None:
            found &= np.asarray(column.is_null())
        else:
            found &= np.asarray(pc.equal(column.indices, column.dictionary.index(labels[name])).fill_null(False))
    return found
