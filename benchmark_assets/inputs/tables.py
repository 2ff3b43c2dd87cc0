"""The tables that list a study's input files."""

from benchmark_assets.engine.table import Table, column


class Files(Table):
    file: str = column("The file, as the study's folder sees it, or its address.")
    used_for: str = column("The part of the study that names it.")
    size_bytes: int = column("Its size.", ge=0)
    sha256: str = column("Its checksum.", str_length={"min_value": 64, "max_value": 64})


class FastaFiles(Files):
    """One row per proteome file, and per list of query accessions."""


class TruthFiles(Files):
    """One row per file of true annotations: Pfam regions, alignments, Swiss-Prot entries or a table."""


class PlddtFiles(Files):
    """One row per table, model or archive that gives pLDDT."""


class IdentityFiles(Files):
    """One row per table that gives identity to a relative."""


class SearchFiles(Files):
    """One row per file of a tool's output, and per HMM library that a baseline searches."""


class TraceFiles(Files):
    """One row per Nextflow trace or execution report."""


class ClusterReferenceFiles(Files):
    """One row per file of known clusters, record lengths, contig aliases or a scope's contigs."""


class PredictionFiles(Files):
    """One row per file of a gene-cluster finder's output."""
