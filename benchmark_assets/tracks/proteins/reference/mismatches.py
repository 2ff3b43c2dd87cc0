"""Refusing reference files that are each sound, but do not belong together."""

from collections import Counter
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError, listed

# A few near-copies are somebody's additions. Two releases move the ends of far more annotations than this.
MIN_NEAR_COPIES = 5
MAX_NEAR_COPY_SHARE = 0.02


def refuse_shared_names(file: Path, rows: pa.Table, sequences: pa.Table) -> None:
    """An annotation lands on every protein of its name, which is right only if they are the same protein."""
    versions = sequences.group_by("protein").aggregate([("md5", "count_distinct")])
    shared = versions.filter(pc.field("md5_count_distinct") > 1)["protein"]
    annotated = rows.filter(pc.is_in(rows["protein"], shared.combine_chunks()))
    if not len(annotated):
        return
    protein, line = annotated["protein"][0].as_py(), annotated["line"][0].as_py()
    owners = [
        name or "the queries" for name in sequences.filter(pc.field("protein") == protein)["relative"].to_pylist()
    ]
    raise InputError(
        file,
        f"it annotates {protein}, a name that {' and '.join(owners)} use for different sequences "
        f"(such names: {listed(pc.unique(annotated['protein']).to_pylist())})",
        "Give each proteome's proteins names of their own, such as with a prefix, in the FASTA, truth and hit files",
        line,
    )


def refuse_two_releases(annotations: pa.Table, proteome: str) -> None:
    """One call cannot match both copies of a domain, so every tool would lose recall."""
    if pc.count_distinct(annotations["file"]).as_py() < 2:
        return
    rows = annotations.select(["protein", "family", "start", "end", "file", "line"])
    pairs = rows.join(rows, ["protein", "family"], join_type="inner", right_suffix="_other", use_threads=False)
    pairs = pairs.filter(pc.field("file") < pc.field("file_other"))
    starts, ends = (np.array([pairs[name], pairs[f"{name}_other"]]) for name in ("start", "end"))
    is_near = 2 * (ends.min(0) - starts.max(0) + 1) >= ends.max(0) - starts.min(0) + 1
    copies = pairs.filter(pa.array(is_near, pa.bool_())).sort_by([("line", "ascending"), ("line_other", "ascending")])
    if len(copies) < MIN_NEAR_COPIES or len(copies) <= MAX_NEAR_COPY_SHARE * len(annotations):
        return
    files = list(zip(copies["file"].to_pylist(), copies["file_other"].to_pylist(), strict=True))
    (one,) = copies.slice(files.index(Counter(files).most_common(1)[0][0]), 1).to_pylist()
    raise InputError(
        one["file"],
        f"{len(copies):,} of the {len(annotations):,} annotations of {proteome} have a near-copy in another file, as "
        f"when two releases are pooled: {one['family']} on {one['protein']} is at {one['start']}-{one['end']} here, "
        f"and at {one['start_other']}-{one['end_other']} in {one['file_other']}, line {one['line_other']}",
        "Keep one release for each proteome, or give each release a truth set of its own",
        one["line"],
    )
