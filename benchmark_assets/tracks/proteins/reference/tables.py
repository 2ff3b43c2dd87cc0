"""The tables that describe the proteins and their true annotations."""

from benchmark_assets.engine.table import Int32, Table, column


class Sequences(Table):
    """One row per record of the queries' or a relative's FASTA files."""

    _key = ("protein",)
    relative: str = column("The relative whose proteome this is. Null for the queries.", nullable=True)
    protein: str = column("The accession.")
    length: Int32 = column("Residues.", ge=1)
    md5: str = column("MD5 of the upper-case sequence, in lower-case hexadecimal.")
    sequence: str = column("The residues, in upper case.")
    position: Int32 = column("The record's place in its proteome's FASTA files, from 0.", ge=0)
    has_stop: bool = column("The record ends with a stop codon, which `sequence` and `length` leave out.")


class Proteins(Sequences):
    """One row per protein of the study: the chosen queries, and every protein of each relative."""


class Located(Table):
    protein: str = column("The protein's accession.")
    family: str = column("A Pfam family without its version, a feature type, or the file's own label.")
    start: Int32 = column("First residue, 1-based.", ge=1)
    end: Int32 = column("Last residue, included.", ge=1)


class OfTruthSet(Table):
    truth_set: str = column("The truth set's name in the study.")


class OfProteome(OfTruthSet):
    relative: str = column("The relative that has the protein. Null for the queries.", nullable=True)


class OfRelative(OfTruthSet):
    relative: str = column("The relative that is searched. Null for direct tools.", nullable=True)


class TruthRows(Located, OfTruthSet):
    """One row per annotation in a truth file that names a protein of the study's FASTA files, as it was read.

    A file that several truth sets name is listed once, under the first.
    """

    md5: str = column("MD5 of the sequence that was annotated, where the file tells.", nullable=True)
    line: int = column("Its line in the file.", ge=1)
    file: str = column("The truth file.")


class Annotations(Located, OfProteome):
    """One row per distinct true annotation that fits its protein, on the queries or on a relative."""

    _key = ("protein", "family", "start", "end")
    file: str = column("The first truth file that has it.")
    line: int = column("Its line in that file.", ge=1)
    own_family: str = column("The family before `by: clan` replaced it. Of several that became one, the first by name.")


class Families(OfTruthSet):
    """One row per family that a truth set's `families` lists, with its name and clan."""

    _key = ("family",)
    family: str = column("The family's accession, without its version.")
    clan: str = column("The accession of its clan, if it has one.", nullable=True)
    clan_name: str = column("The clan's name.", nullable=True)
    name: str = column("The family's name.", nullable=True)
    summary: str = column("What the family is.", nullable=True)


class Reachability(Located, OfRelative):
    """One row per true annotation of a query, for each relative: whether a hit there could have found it."""

    _key = ("protein", "family", "start", "end")
    is_reachable: bool = column("The relative has the family or, for a feature, has it on a related protein.")


class Identity(Located, OfRelative):
    """One row per domain of a query whose family the relative has: how close the nearest such domain is."""

    _key = ("protein", "family", "start", "end")
    identity: float = column("Identical positions, as a percentage of the query domain's length.", ge=0, le=100)


class Plddt(Table):
    """One row per query protein that has an AlphaFold model."""

    _key = ("protein",)
    protein: str = column("The protein's accession.")
    plddt: float = column("Mean pLDDT over its residues.", ge=0, le=100)


class Strata(Located, OfRelative):
    """One row per true annotation of a query and stratum that holds it, for each relative."""

    _key = ("protein", "family", "start", "end", "stratum_axis", "stratum_bin")
    is_reachable: bool = column("Whether a hit in the relative could have found it.")
    stratum_axis: str = column("What the annotations are divided by.")
    stratum_bin: str = column("The annotation's bin on that axis.")
    protein_group: Int32 = column("Shared by queries with the same families, which are resampled together.", ge=0)
