"""The tables that hold one shard per search: hits, and the calls made from them."""

from benchmark_assets.engine.table import Int32, Table, column
from benchmark_assets.tracks.proteins.reference.tables import Located, OfTruthSet

CALL_SETS = ("raw", "dedup", "projected")
VERDICTS = ("correct", "wrong", "unjudged")


class OfSearch(Table):
    tool: str = column("The tool's name in the study.")
    setting: str = column("The tool's setting.")
    relative: str = column("The relative that was searched. Null for direct tools.", nullable=True)


class Hits(OfSearch):
    """One row per hit that fits the study. A direct tool's hit has a family in place of a target."""

    query: str = column("The query's accession.")
    qstart: Int32 = column("First residue on the query, 1-based.", ge=1)
    qend: Int32 = column("Last residue on the query, included.", ge=1)
    target: str = column("The accession of the relative's protein.", nullable=True)
    tstart: Int32 = column("First residue on the target.", ge=1, nullable=True)
    tend: Int32 = column("Last residue on the target.", ge=1, nullable=True)
    family: str = column("The family that a direct tool names.", nullable=True)
    score: float = column("The score, in the tool's own unit.")
    file: str = column("The tool's output file.")
    line: int = column("The hit's line in that file or, in Parquet, its row.", ge=1)


class RawCalls(Located, OfTruthSet, OfSearch):
    """One row per distinct call: a hit's query interval, labelled with a family that it covers in the relative."""

    _key = ("truth_set", "protein", "family", "start", "end")
    score: float = column("The best score of the hits behind it, in the tool's own unit.")
    n_hits: Int32 = column("How many hits give this call.", ge=1)
    target: str = column("The best hit's target. Null for direct tools.", nullable=True)
    tstart: Int32 = column("The best hit's first residue on the target.", ge=1, nullable=True)
    tend: Int32 = column("The best hit's last residue on the target.", ge=1, nullable=True)
    file: str = column("The best hit's file.")
    line: int = column("The best hit's line.", ge=1)


class DedupCalls(Located, OfTruthSet, OfSearch):
    """One row per raw call that no better call of its protein and family overlaps at IoU 0.5 or more."""

    _key = ("truth_set", "protein", "family", "start", "end")
    score: float = column("The call's score, in the tool's own unit.")


class ProjectedCalls(RawCalls):
    """One row per annotation of a target, carried whole along a hit to the query, that the dedup rule keeps."""

    annotation_start: Int32 = column("Where the annotation begins on the best hit's target.", ge=1, nullable=True)
    annotation_end: Int32 = column("Where it ends there. Both are null for direct tools.", ge=1, nullable=True)


class OfCallSet(OfTruthSet, OfSearch):
    dedup_or_raw: str = column("Which calls were judged.", isin=CALL_SETS)


class JudgedCalls(Located, OfCallSet):
    """One row per raw call, per dedup call and per projected call, with its verdict."""

    score: float = column("The call's score, in the tool's own unit.")
    verdict: str = column("Matched; not matched; or not matched and mostly on unannotated residues.", isin=VERDICTS)
    true_start: Int32 = column("First residue of the annotation that a correct call matched.", ge=1, nullable=True)
    true_end: Int32 = column("Last residue of that annotation.", ge=1, nullable=True)
