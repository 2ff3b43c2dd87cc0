"""From files to the tables that are scored. Files come by the names that the tables will cite."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.errors import InputError, listed
from benchmark_assets.formats.clusters import tables as cluster_tables
from benchmark_assets.formats.text.name_lists import read_names


@dataclass(frozen=True)
class Truth:
    clusters: pa.Table
    n_unbounded: int | None  # MIBiG loci dropped for having no bounds. None when the truth is a table.


@dataclass(frozen=True)
class MergedPredictions:
    """One tool's predictions, merged from its files."""

    predictions: pa.Table
    n_genomes: int | None
    warnings: Sequence[str]


def load_truth(
    files: Mapping[str, Path], format: str, statuses: Sequence[str], record_lengths: Sequence[Path]
) -> Truth:
    if format == "mibig":
        from benchmark_assets.formats.clusters.mibig import read_mibig

        loci = read_mibig(files, statuses, cluster_tables.read_record_lengths(record_lengths))
        truth = Truth(loci.clusters, loci.n_unbounded)
    else:
        truth = Truth(_merged({name: cluster_tables.read_cluster_table(file) for name, file in files.items()}), None)
    if not len(truth.clusters):
        raise InputError(listed(files), "it gives no known cluster", "Check the file and, for MIBiG, the statuses")
    refuse_repeated_ids(truth.clusters, "cluster_id")
    return truth


def load_predictions(files: Mapping[str, Path], format: str, detector: str | None = None) -> MergedPredictions:
    warnings: list[str] = []
    n_genomes: int | None = len(files)
    if format == "antismash":
        from benchmark_assets.formats.clusters.antismash import read_antismash

        table, n_genomes = read_antismash(files)
    elif format == "deepbgc":
        table = _merged({name: cluster_tables.read_deepbgc(file) for name, file in files.items()})
        table, warnings = _of_detector(table, detector)
        table = table.drop_columns("detector")
    elif format == "gecco":
        table = _merged({name: cluster_tables.read_gecco(file) for name, file in files.items()})
    else:
        table = _merged({name: cluster_tables.read_prediction_table(file) for name, file in files.items()})
        n_genomes = None
    refuse_repeated_ids(table, "region_id")
    if format in ("deepbgc", "gecco") and (shared := _contigs_of_several_files(table)):
        warnings.append(f"several files have predictions on {listed(shared)}, as when assemblies reuse contig names")
    if empty := [name for name, file in files.items() if not len(table) or not file.stat().st_size]:
        warnings.append(f"there is no prediction in {listed(empty)}, so check that the tool finished")
    return MergedPredictions(table, n_genomes, warnings)


def load_scope(files: Mapping[str, Path]) -> pa.Table:
    rows = {
        contig: {"contig": contig, "file": name, "line": line}
        for name, file in files.items()
        for contig, line in read_names(file).items()
    }
    if not rows:
        raise InputError(listed(files), "the scope names no contig", "List the contigs that the tools were run on")
    return pa.Table.from_pylist(list(rows.values()))


def refuse_repeated_ids(table: pa.Table, column: str) -> None:
    if len(pc.unique(table[column])) == len(table):
        return
    counts = pc.value_counts(table[column])
    repeated = pc.min(counts.field("values").filter(pc.greater(counts.field("counts"), 1)))
    first, second = table.filter(pc.equal(table[column], repeated)).slice(0, 2).to_pylist()
    cause = f"the id {repeated} is used twice, also in {first['file']}" + (
        f", line {first['line']}" * bool(first["line"])
    )
    remedy = "Give each row an id of its own, or remove the repeat"
    if column == "region_id" and first["file"] != second["file"] and first["contig"] == second["contig"]:
        cause += f". Both files have a contig {first['contig']}, as happens when assemblies reuse contig names"
        remedy = "Give every assembly's contigs names of their own or, if these are one run, name only one of the files"
    raise InputError(second["file"], cause, remedy, second["line"])


def _merged(tables: Mapping[str, pa.Table]) -> pa.Table:
    return pa.concat_tables(
        table.append_column("file", pa.DictionaryArray.from_arrays(np.zeros(len(table), np.int32), [name]))
        for name, table in tables.items()
    )


def _of_detector(table: pa.Table, detector: str | None) -> tuple[pa.Table, list[str]]:
    """DeepBGC writes the calls of all its detectors to one file."""
    labels = sorted(pc.unique(table["detector"]).to_pylist())
    if detector and labels and detector not in labels:
        cause = f"no call is of the detector {detector!r}, only of {listed(labels)}"
        raise InputError(table["file"][0].as_py(), cause, "Name one of those")
    if detector:
        return table.filter(pc.equal(table["detector"], detector)), []
    pooled = f"the calls of the detectors {listed(labels)} are pooled; name one as `detector` to score it alone"
    return table, [pooled] * (len(labels) > 1)


def _contigs_of_several_files(table: pa.Table) -> list[str]:
    pairs = pa.table({"contig": table["contig"], "file": table["file"].cast(pa.string())})
    counts = pairs.group_by("contig").aggregate([("file", "count_distinct")])
    return sorted(counts["contig"].filter(pc.greater(counts["file_count_distinct"], 1)).to_pylist())
