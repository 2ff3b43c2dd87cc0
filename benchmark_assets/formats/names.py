"""What a protein and a family are called, whichever file names them."""

import re
from collections.abc import Callable, Iterator

import pyarrow as pa
import pyarrow.compute as pc

# AlphaFold cuts a long protein into overlapping fragments that start this far apart.
FRAGMENT_STEP = 200

_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?")
_ALPHAFOLD = re.compile(r"AF-(.+?)-F([1-9]\d{0,3})(?:-model_v\d+.*|[._].*)?")
_STRUCTURE_FILE = re.compile(r"(.+?)\.(?:pdb|cif|mmcif|bcif|ent)(?:\.gz)?(?:_\w+)?")
_PFAM = re.compile(r"(PF\d{5})\.\d+")
# What tools add: a chain (Reseek, Foldseek), a model (ColabFold, AlphaFold 3, Boltz) or a round (pyhmmer's jackhmmer).
_CHAIN = re.compile(r"(.+?)(?:_MODEL_\d+)?_[A-Z]")
_MODEL_OR_ROUND = re.compile(r"(.+?)(?:_(?:un)?relaxed_(?:rank|model)_\d.*|_model(?:_\d+)?(?:_[A-Z])?|-i\d{1,2})")
_UNIPROT_AS_FILE = re.compile(r"(?:sp|tr)_([^_]+)_.*")
# NCBI's identifiers. BLAST adds the database to a bare accession, and MMseqs2 takes it away.
_NCBI = re.compile(
    r"(?:gi\|\d+\|)?(?:(?:gnl|pat)\|(?P<database>[^|]*)|pir\||prf\||ref|gb|emb|dbj|tp[ged]|sp|tr|pdb|lcl|cl|bbs)"
    r"\|(?P<accession>[^|]+)(?:\|(?P<chain>[^|]*).*)?"
)
_VERSIONED = re.compile(r"([A-Z][A-Z0-9_]{5,})\.\d+")
_BARE = r"^\w+(-\d+)?$"


def locate(name: str) -> tuple[str, int]:
    """A protein's accession, and how many of its residues come before the named sequence or fragment."""
    word = next(iter(name.split()), "")
    if match := _ALPHAFOLD.fullmatch(word):
        return match[1], FRAGMENT_STEP * (int(match[2]) - 1)
    match = _UNIPROT.fullmatch(word) or _STRUCTURE_FILE.fullmatch(word)
    return match[1] if match else word, 0


def accession(name: str) -> str:
    return locate(name)[0]


def originals(name: str) -> Iterator[str]:
    """What a protein may have been called, before a tool wrote this name for it."""
    word, stem = next(iter(name.split()), ""), accession(name)
    if model := _MODEL_OR_ROUND.fullmatch(stem):
        yield accession(model[1])
        if uniprot := _UNIPROT_AS_FILE.fullmatch(model[1]):
            yield uniprot[1]
    elif stem == word and (chain := _CHAIN.fullmatch(word)):
        yield chain[1]
    if ncbi := _NCBI.fullmatch(word):
        yield f"{ncbi['accession']}_{ncbi['chain']}" if word.startswith("pdb|") and ncbi["chain"] else ncbi["accession"]


def abbreviations(name: str) -> set[str]:
    """What a tool may make of a protein's name, in ways that cannot be undone from its output alone."""
    short = {name.removeprefix("consensus_").removeprefix("uc"), re.sub(r"[^\w.-]", "_", name)}
    if ncbi := _NCBI.fullmatch(name):
        short.add(ncbi["accession"])
        if ncbi["database"]:
            short.add(f"{ncbi['database']}:{ncbi['accession']}")
        if ncbi["chain"]:
            short.add(f"{ncbi['accession']}_{ncbi['chain']}")
    # BLAST's qacc and sacc have no version.
    short |= {versioned[1] for one in short if (versioned := _VERSIONED.fullmatch(one))}
    return short - {name}


def family(name: str) -> str:
    match = _PFAM.fullmatch(name)
    return match[1] if match else name


def renamed(names: pa.Array | pa.ChunkedArray, rename: Callable[[str], str]) -> pa.Array:
    """Applies `accession` or `family` to a column, once for each distinct name."""
    names = names.combine_chunks() if isinstance(names, pa.ChunkedArray) else names
    # Reference files have millions of distinct names, nearly all of them bare already.
    if pc.all(pc.ascii_is_alnum(names), min_count=0).as_py():
        return names
    distinct = pc.dictionary_encode(names)
    may_change = pc.invert(pc.match_substring_regex(distinct.dictionary, _BARE))
    changed = pa.array([rename(name) for name in distinct.dictionary.filter(may_change).to_pylist()], names.type)
    return pc.replace_with_mask(distinct.dictionary, may_change, changed).take(distinct.indices)
