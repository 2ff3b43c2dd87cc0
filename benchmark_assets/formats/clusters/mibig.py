"""MIBiG 3.x and 4.0: from its JSON entries to known clusters."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field, model_validator

from benchmark_assets.errors import InputError
from benchmark_assets.formats.clusters.tables import CLUSTER_SCHEMA, MAX_POSITION
from benchmark_assets.formats.text.documents import parse_json, read_documents

MIN_LOCUS_BP = 500
# No finder is ever run on a record of these names: proteins, assemblies, and the master records of WGS projects.
_NOT_A_CONTIG = re.compile(r"$|[WNYXAZ]P_|GC[AF]_|ASM\d+v\d+|(NZ_)?[A-Z]{4,6}\d\d0{6}$", re.IGNORECASE)

Position = Annotated[int, Field(le=MAX_POSITION)]


# Where a field has two names, the first is that of release 4.0 and the second that of 3.x.
class Locus(BaseModel):
    accession: str | None = None
    first: Position | None = Field(None, validation_alias=AliasChoices(AliasPath("location", "from"), "start_coord"))
    last: Position | None = Field(None, validation_alias=AliasChoices(AliasPath("location", "to"), "end_coord"))


class Entry(BaseModel):
    accession: str = Field(validation_alias=AliasChoices("accession", "mibig_accession"), min_length=1)
    status: str = "active"
    loci: Annotated[list[Locus], BeforeValidator(lambda loci: [loci] if isinstance(loci, dict) else loci)]
    classes: list[Annotated[str, BeforeValidator(lambda c: c.get("class") if isinstance(c, dict) else c)]] = Field(
        [], validation_alias=AliasChoices(AliasPath("biosynthesis", "classes"), "biosyn_class")
    )

    @model_validator(mode="before")
    @classmethod
    def _unwrap_version_3(cls, given: Any) -> Any:
        return given.get("cluster", given) if isinstance(given, dict) else given


@dataclass(frozen=True)
class Loci:
    clusters: pa.Table
    n_unbounded: int  # Loci that span a record whose length is not known.


def read_mibig(files: Mapping[str, Path], statuses: Collection[str], record_lengths: Mapping[str, int]) -> Loci:
    """`files` are archives or single entries, by the names that the table cites."""
    rows: dict[tuple[str, int, int], dict[str, Any]] = {}
    n_unbounded = 0
    for name, entry in _entries(files):
        for number, locus in enumerate(entry.loci if entry.status in statuses else [], 1):
            contig = (locus.accession or "").strip()
            first, last = (0, 0) if locus.first is None or locus.last is None else (locus.first, locus.last)
            start, end = max(0, first - 1), last or record_lengths.get(contig)
            if end is None:
                n_unbounded += 1
            elif end - start >= MIN_LOCUS_BP and not _NOT_A_CONTIG.match(contig):
                row = {
                    "cluster_id": f"{entry.accession}.{number}" if len(entry.loci) > 1 else entry.accession,
                    "cluster_class": "/".join(entry.classes) or None,
                    "file": name,
                }
                rows.setdefault((contig, start, end), row | {"contig": contig, "start": start, "end": end})
    schema = CLUSTER_SCHEMA.append(pa.field("file", pa.string()))
    return Loci(pa.Table.from_pylist(list(rows.values()), schema), n_unbounded)


def _entries(files: Mapping[str, Path]) -> Iterator[tuple[str, Entry]]:
    """In the order of their accessions."""
    entries: dict[str, tuple[str, Entry]] = {}
    places: dict[str, Path] = {}
    for name, file in files.items():
        for place, data in read_documents(file, (".json",)):
            entry = parse_json(place, data, Entry, "a MIBiG entry", "Give MIBiG's JSON archive or folder, 3.x or 4.0")
            if entry.accession in entries:
                cause = f"the entry {entry.accession} is also in {places[entry.accession]}"
                raise InputError(place, cause, "Give one release of MIBiG, once")
            entries[entry.accession], places[entry.accession] = (name, entry), place
    return (entries[accession] for accession in sorted(entries))
