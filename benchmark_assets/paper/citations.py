"""The works that the methods cite."""

import re
from dataclasses import dataclass

# Characters of private use, so that no name in a study is taken for a citation.
MARK = re.compile("\ue000([a-z0-9 ]+)\ue001")


@dataclass(frozen=True)
class Work:
    authors: str
    year: int
    title: str
    source: str
    doi: str


WORKS = {
    "antismash": Work(
        "Blin K, et al.",
        2025,
        "antiSMASH 8.0: extended gene cluster detection capabilities and analyses of chemistry, enzymology, and "
        "regulation",
        "Nucleic Acids Res 53:W32–W38",
        "10.1093/nar/gkaf334",
    ),
    "blast": Work(
        "Camacho C, et al.",
        2009,
        "BLAST+: architecture and applications",
        "BMC Bioinformatics 10:421",
        "10.1186/1471-2105-10-421",
    ),
    "bootstrap": Work(
        "Efron B",
        1979,
        "Bootstrap methods: another look at the jackknife",
        "Ann Stat 7:1–26",
        "10.1214/aos/1176344552",
    ),
    "cafa": Work(
        "Radivojac P, et al.",
        2013,
        "A large-scale evaluation of computational protein function prediction",
        "Nat Methods 10:221–227",
        "10.1038/nmeth.2340",
    ),
    "deepbgc": Work(
        "Hannigan GD, et al.",
        2019,
        "A deep learning genome-mining strategy for biosynthetic gene cluster prediction",
        "Nucleic Acids Res 47:e110",
        "10.1093/nar/gkz654",
    ),
    "diamond": Work(
        "Buchfink B, Reuter K, Drost HG",
        2021,
        "Sensitive protein alignments at tree-of-life scale using DIAMOND",
        "Nat Methods 18:366–368",
        "10.1038/s41592-021-01101-x",
    ),
    "foldseek": Work(
        "van Kempen M, et al.",
        2024,
        "Fast and accurate protein structure search with Foldseek",
        "Nat Biotechnol 42:243–246",
        "10.1038/s41587-023-01773-0",
    ),
    "gecco": Work(
        "Carroll LM, et al.",
        2021,
        "Accurate de novo identification of biosynthetic gene clusters with GECCO",
        "bioRxiv",
        "10.1101/2021.05.03.442509",
    ),
    "hmmer": Work(
        "Eddy SR",
        2011,
        "Accelerated profile HMM searches",
        "PLoS Comput Biol 7:e1002195",
        "10.1371/journal.pcbi.1002195",
    ),
    "interproscan": Work(
        "Jones P, et al.",
        2014,
        "InterProScan 5: genome-scale protein function classification",
        "Bioinformatics 30:1236–1240",
        "10.1093/bioinformatics/btu031",
    ),
    "mibig": Work(
        "Zdouc MM, et al.",
        2025,
        "MIBiG 4.0: advancing biosynthetic gene cluster curation through global collaboration",
        "Nucleic Acids Res 53:D678–D690",
        "10.1093/nar/gkae1115",
    ),
    "mmseqs2": Work(
        "Steinegger M, Söding J",
        2017,
        "MMseqs2 enables sensitive protein sequence searching for the analysis of massive data sets",
        "Nat Biotechnol 35:1026–1028",
        "10.1038/nbt.3988",
    ),
    "pfam": Work(
        "Paysan-Lafosse T, et al.",
        2025,
        "The Pfam protein families database: embracing AI/ML",
        "Nucleic Acids Res 53:D523–D534",
        "10.1093/nar/gkae997",
    ),
    "pyhmmer": Work(
        "Larralde M, Zeller G",
        2023,
        "PyHMMER: a Python library binding to HMMER for efficient sequence analysis",
        "Bioinformatics 39:btad214",
        "10.1093/bioinformatics/btad214",
    ),
    "reseek": Work(
        "Edgar RC",
        2024,
        "Protein structure alignment by Reseek improves sensitivity to remote homologs",
        "Bioinformatics btae687",
        "10.1093/bioinformatics/btae687",
    ),
    "scope": Work(
        "Fox NK, Brenner SE, Chandonia JM",
        2014,
        "SCOPe: Structural Classification of Proteins—extended, integrating SCOP and ASTRAL data and classification of "
        "new structures",
        "Nucleic Acids Res 42:D304–D309",
        "10.1093/nar/gkt1240",
    ),
    "uniprot": Work(
        "The UniProt Consortium",
        2025,
        "UniProt: the Universal Protein Knowledgebase in 2025",
        "Nucleic Acids Res 53:D609–D617",
        "10.1093/nar/gkae1010",
    ),
    "wilson": Work(
        "Wilson EB",
        1927,
        "Probable inference, the law of succession, and statistical inference",
        "J Am Stat Assoc 22:209–212",
        "10.1080/01621459.1927.10502953",
    ),
}

_OF_PROGRAM = {
    **{name: name for name in ("antismash", "blast", "deepbgc", "diamond", "foldseek", "gecco", "hmmer")},
    **{name: name for name in ("interproscan", "mmseqs2", "reseek")},
    **dict.fromkeys(("phmmer", "jackhmmer", "hmmscan", "hmmsearch"), "hmmer"),
    **dict.fromkeys(("blastp", "psiblast"), "blast"),
    "mmseqs": "mmseqs2",
}


def cite(*keys: str) -> str:
    """A mark for a sentence of the methods. The export turns it into numbers, and lists the works."""
    return f"\ue000{' '.join(keys)}\ue001" if keys else ""


def work_of(program: str) -> str | None:
    """The key of a well-known program's paper. Only its exact name counts, so that no other tool is miscredited."""
    return _OF_PROGRAM.get(program.lower())
