"""The formats of true annotations."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.formats import names
from benchmark_assets.formats.text.intervals import refuse_bad_intervals
from benchmark_assets.formats.truth import annotation_tables, stockholm, swissprot
from benchmark_assets.formats.truth.wanted import Wanted

# A reader yields protein, family, start, end, line and perhaps md5. It may skip proteins that are not wanted.
FORMATS: dict[str, Callable[[Path, Wanted], Iterator[pa.Table]]] = {
    "table": annotation_tables.read_annotation_table,
    "pfam_proteome": annotation_tables.read_pfam_proteome,
    "pfam_regions": annotation_tables.read_pfam_regions,
    "stockholm": stockholm.read_stockholm,
    "swissprot": swissprot.read_swissprot,
    "interproscan": annotation_tables.read_interproscan_truth,
}
_MAX_POSITION = 2**31 - 1


def read_truth(file: Path, format: str, wanted: pa.Array) -> Iterator[pa.Table]:
    """The file's annotations of the wanted accessions: protein, family, start, end, md5 and line."""
    sieve = Wanted(wanted)
    for batch in FORMATS[format](file, sieve):
        proteins = names.renamed(batch["protein"], names.accession)
        is_wanted = sieve.includes(proteins)
        rows = batch.filter(is_wanted)
        refuse_bad_intervals(file, rows, "start", "end", "Give 1-based positions that include both ends")
        yield pa.table(
            {
                "protein": proteins.filter(is_wanted),
                "family": names.renamed(rows["family"], names.family),
                "start": pc.min_element_wise(rows["start"], _MAX_POSITION),
                "end": pc.min_element_wise(rows["end"], _MAX_POSITION),
                "md5": pc.utf8_lower(rows["md5"]) if "md5" in rows.column_names else pa.nulls(len(rows), pa.string()),
                "line": rows["line"],
            }
        )
