"""Reading some shards' rows from a file that may hold those of other shards too."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache, reduce
from pathlib import Path

import numpy as np
import pyarrow as pa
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
    is_whole = fill_their_files(shards)
    wanted = {name: value for name, value in labels.items() if name not in shards[0].labels}
    # The other shards of a shared file are often read next.
    read = _read if is_whole else _read_remembering
    rows = read(path, tuple(columns), is_encoded)
    own = [{}] if is_whole else [_as_columns(shard.labels, path) for shard in shards]
    if not (names := (*own[0], *wanted)):
        return rows
    keys = read(path, names, True).unify_dictionaries().combine_chunks()
    is_chosen = _have(keys, wanted) & reduce(np.logical_or, (_have(keys, choice) for choice in own))
    return rows if is_chosen.all() else rows.filter(is_chosen)


def _read(path: Path, columns: Sequence[str], is_encoded: bool) -> pa.Table:
    with pq.ParquetFile(path, read_dictionary=columns if is_encoded else None, pre_buffer=False) as file:
        return file.read(list(columns), use_threads=False)


# A shard's folder is named after its content, and a shared file is small.
_read_remembering = lru_cache(maxsize=2)(_read)
_column_names = lru_cache(maxsize=2)(lambda path: pq.read_schema(path).names)


def _as_columns(labels: Labels, path: Path) -> Labels:
    """A label that is no column is the same throughout a batch."""
    return {name: value for name, value in labels.items() if name in _column_names(path)}


def _have(keys: pa.Table, labels: Labels) -> NDArray[np.bool_]:
    found = np.ones(len(keys), bool)
    for name, value in labels.items():
        for column in keys[name].chunks:
            texts = [*column.dictionary.to_pylist(), None]
            places = column.indices.fill_null(len(texts) - 1) if column.null_count else column.indices
            found &= places.to_numpy() == (texts.index(value) if value in texts else -1)
    return found
