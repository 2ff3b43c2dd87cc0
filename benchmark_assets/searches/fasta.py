"""The study's sequences as plain FASTA files, under the names that hits are expected to use."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pyarrow as pa

from benchmark_assets.engine.work import Work
from benchmark_assets.store.records import digest

FOLDER = "sequences"
_MAX_NAME_BYTES = 200
_UNSAFE = re.compile(r"[^\w .+,=()@-]")


def write_fasta(file: Path, proteins: pa.Table) -> None:
    """A protein without a sequence is left out."""
    records = zip(proteins["protein"].to_pylist(), proteins["sequence"].to_pylist(), strict=True)
    with file.open("w", encoding="utf-8") as stream:
        stream.writelines(f">{name}\n{sequence}\n" for name, sequence in records if sequence)


def publish_fasta(work: Work[Any], name: str, proteins: pa.Table) -> None:
    """Leaves a file in the output folder, for tools that are run elsewhere. A relative's goes under `relatives`."""
    folder = f"{FOLDER}/relatives" if work.labels.get("relative") else FOLDER
    # In the user's own order, so that a table that was cut short is seen to be, whichever of the two was searched.
    ordered = proteins.sort_by("position") if "position" in proteins.column_names else proteins
    stem = _UNSAFE.sub(lambda found: quote(found[0], safe=""), name)
    stem = stem if len(stem.encode()) <= _MAX_NAME_BYTES else digest(name)
    write_fasta(work.public(f"{folder}/{stem}.fasta"), ordered)
