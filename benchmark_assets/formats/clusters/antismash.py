"""The regions of antiSMASH 5 to 8, from its JSON or its GenBank files."""

import io
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import Path
from typing import Any

import pyarrow as pa
from pydantic import AliasPath, BaseModel, Field

from benchmark_assets.errors import InputError
from benchmark_assets.formats.clusters.tables import MAX_POSITION, PREDICTION_SCHEMA
from benchmark_assets.formats.text.documents import parse_json, read_documents

# antiSMASH gives no score, so every region gets one that passes any usual threshold.
SCORE = 1.0

_REMEDY = "Give antiSMASH's own NAME.json, or its region .gbk files"
_SPAN = r"\[[<>]?(\d{1,11}):[<>]?(\d{1,11})\](?:\([+?-]\))?"
_LOCATION = re.compile(rf"{_SPAN}|join\{{{_SPAN}, ?{_SPAN}\}}")


class Source(IntEnum):
    """One run writes each region to all three. The first names contigs best."""

    REGION_FILE = 0
    JSON = 1
    WHOLE_GENBANK = 2


@dataclass(frozen=True)
class Region:
    source: Source
    record: str  # antiSMASH may have shortened this name.
    contig: str
    number: int
    start: int
    end: int
    record_length: int | None  # Only of a region that runs over the origin.
    products: str | None
    line: int | None
    trimmed: int = 0  # The bases that --start cut off before the record, which only GenBank files tell.


class Feature(BaseModel):
    type: str
    location: str
    numbers: list[str] = Field([], validation_alias=AliasPath("qualifiers", "region_number"))
    products: list[str] | None = Field(None, validation_alias=AliasPath("qualifiers", "product"))


class Record(BaseModel):
    id: str = Field(min_length=1)
    original_id: str | None = None
    features: list[Feature]


class Results(BaseModel):
    version: str
    records: list[Record]


def read_antismash(files: Mapping[str, Path]) -> tuple[pa.Table, int | None]:
    """The regions, and the number of genomes if the files tell. A region that a folder repeats is read once."""
    found: dict[tuple[Any, ...], list[tuple[str, Region]]] = {}
    sources: dict[Path, set[bool]] = {}
    n_genomes = 0
    for name, file in files.items():
        for place, data in read_documents(file, (".json", ".gbk")):
            is_json = data.lstrip().startswith(b"{")
            n_genomes += is_json
            sources.setdefault(place.parent, set()).add(is_json)
            for region in _json_regions(place, data) if is_json else _genbank_regions(place, data):
                key = (place.parent, region.record, region.number, region.start, region.end)
                found.setdefault(key, []).append((name, region))
    rows = [
        _row(name, region, max(copy.trimmed for _, copy in copies))
        for copies in found.values()
        for name, region in copies
        if region.source == min(copy.source for _, copy in copies)
    ]
    table = pa.Table.from_pylist(rows, PREDICTION_SCHEMA.append(pa.field("file", pa.string())))
    return table, n_genomes if all(True in kinds for kinds in sources.values()) else None


def _row(file: str, region: Region, trimmed: int) -> dict[str, Any]:
    return {
        **vars(region),
        "start": region.start + trimmed,
        "end": region.end + trimmed,
        "region_id": f"{region.contig}.region{region.number:03d}",
        "p_bgc": SCORE,
        "predicted_class": region.products,
        "file": file,
    }


def _json_regions(place: Path, data: bytes) -> Iterator[Region]:
    if b'"subregions"' in data and b'"features"' not in data:
        raise InputError(place, "it is a side-loading file, such as DeepBGC writes, not antiSMASH's output", _REMEDY)
    for record in parse_json(place, data, Results, "antiSMASH's JSON", _REMEDY).records:
        for feature in record.features:
            if feature.type == "region":
                yield _region(place, Source.JSON, record.id, record.original_id, feature)


def _genbank_regions(place: Path, data: bytes) -> Iterator[Region]:
    *records, rest = re.split(r"(?m)^//[ \t]*$", re.sub(r"\r\n?", "\n", data.decode(errors="replace")))
    if not data.lstrip().startswith(b"LOCUS"):
        raise InputError(place, "it is neither JSON nor GenBank, so not antiSMASH's output", _REMEDY)
    if rest.strip():
        raise InputError(place, "the last record does not end with //, so the file is cut short", "Copy it again")
    line = 1
    for text in records:
        yield from _record_regions(place, text, line)
        line += text.count("\n")


def _record_regions(place: Path, text: str, line: int) -> Iterator[Region]:
    # Biopython appends antiSMASH's free-text NOTE to the value above it, so the comment is read from the text.
    header = text.partition("\nFEATURES")[0]
    comment = dict(re.findall(r"(Original ID|Orig\. start|Orig\. end|Starting at)\s*::\s*[<>]?(\S+)", header))
    if "##antiSMASH-Data-START##" not in header:
        raise InputError(place, "the record has no antiSMASH-Data comment", _REMEDY, line)
    record = _parse_genbank(place, text, line)
    regions = [feature for feature in record.features if feature.type == "region"]
    is_excerpt = "Orig. start" in comment or "extracted from" in header
    if is_excerpt and len(regions) != 1:
        raise InputError(place, f"the excerpt has {len(regions)} region features, not one", _REMEDY, line)
    lines = [line + text.count("\n", 0, match.start()) for match in re.finditer(r"(?m)^ {5}region ", text)]
    for at, region in enumerate(regions):
        feature = Feature.model_validate(
            {
                "type": region.type,
                "location": _original_location(comment, len(record)) if is_excerpt else str(region.location),
                "qualifiers": region.qualifiers,
            }
        )
        source = Source.REGION_FILE if is_excerpt else Source.WHOLE_GENBANK
        found = _region(place, source, record.id, comment.get("Original ID"), feature, next(iter(lines[at:]), line))
        yield replace(found, trimmed=_trimmed(place, comment.get("Starting at", "0"), found))


def _trimmed(place: Path, start: str, region: Region) -> int:
    """--start N cuts off N bases. With --end alone antiSMASH cuts off none, and writes 1."""
    if not re.fullmatch(r"\d{1,11}", start) or int(start) + region.end > MAX_POSITION:
        raise InputError(place, f"the record is said to be `Starting at` {start!r:.40}", _REMEDY, region.line)
    if int(start) > 1 and region.record_length:
        cause = "a region runs over the origin of a record that --start had cut"
        raise InputError(place, cause, "Run antiSMASH on the whole record", region.line)
    return 0 if int(start) == 1 else int(start)


def _parse_genbank(place: Path, text: str, line: int) -> Any:
    from Bio import BiopythonWarning, SeqIO

    try:
        with warnings.catch_warnings(action="ignore", category=BiopythonWarning):
            return SeqIO.read(io.StringIO(f"{text.lstrip()}//\n"), "genbank")
    except (ValueError, AssertionError, LookupError, AttributeError, TypeError, OverflowError) as error:
        raise InputError(place, f"the GenBank record is damaged ({error!s:.200})", "Copy it again", line) from error


def _original_location(comment: Mapping[str, str], length: int) -> str:
    """Where an excerpt lies on its contig, as the JSON would say it."""
    start, end = comment.get("Orig. start", ""), comment.get("Orig. end", "")
    if re.fullmatch(_SPAN, f"[{start}:{end}]") and start.isdecimal() and end.isdecimal() and int(start) >= int(end):
        return f"join{{[{start}:{int(start) + length - int(end)}], [0:{end}]}}"
    return f"[{start}:{end}]"


def _region(
    place: Path, source: Source, record: str, original: str | None, feature: Feature, line: int | None = None
) -> Region:
    match = _LOCATION.fullmatch(feature.location)
    bounds = _bounds([int(bound) for bound in match.groups() if bound] if match else [])
    if not bounds:
        raise InputError(place, f"a region of {record} has the location {feature.location!r:.80}", _REMEDY, line)
    if not (feature.numbers and re.fullmatch(r"\d{1,9}", feature.numbers[0])):
        raise InputError(place, f"a region of {record} has no region_number", _REMEDY, line)
    products = ";".join(feature.products or ()) or None
    return Region(source, record, original or record, int(feature.numbers[0]), *bounds, products, line)


def _bounds(numbers: Sequence[int]) -> tuple[int, int, int | None] | None:
    """Start, end and, for a region that runs over the origin, the record's length."""
    match numbers:
        case [start, end] if start < end <= MAX_POSITION:
            return start, end, None
        case [start, length, 0, end] if 0 < end <= start < length <= MAX_POSITION:
            return start, end, length
    return None
