"""What a protein and a family are called, whichever file names them."""

import re
from collections.abc import Callable

import pyarrow as pa
import pyarrow.compute as pc

# AlphaFold cuts a long protein into overlapping fragments that start this far apart.
FRAGMENT_STEP = 200

_UNIPROT = re.compile(r"(?:sp|tr)\|([^|]+)(?:\|.*)?")
_ALPHAFOLD = re.compile(r"AF-(.+?)-F([1-9]\d{0,3})(?:-model_v\d+.*|[._].*)?")
_STRUCTURE_FILE = re.compile(r"(.+?)\.(?:pdb|cif|mmcif|bcif|ent)(?:\.gz)?(?:_\w+)?")
_PFAM = re.compile(r"(PF\d{5})\.\d+")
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
