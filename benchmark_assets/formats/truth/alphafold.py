"""pLDDT by residue, from AlphaFold models in files or in a proteome's tar."""

import re
import zlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath

import numpy as np
from numpy.typing import NDArray

from benchmark_assets.errors import InputError
from benchmark_assets.formats.names import locate
from benchmark_assets.formats.text.archives import TAR_SUFFIXES, read_members
from benchmark_assets.formats.text.lines import read_chunks
from benchmark_assets.formats.text.percentages import refuse_fractions

MAX_MODEL_BYTES = 256 << 20
_MODEL = re.compile(r"(.+)\.(pdb|cif|mmcif)(\.gz)?")


@dataclass(frozen=True)
class Model:
    """A whole protein, or one fragment of a long one."""

    source: str
    protein: str
    offset: int
    positions: NDArray[np.int32]  # On the protein.
    plddt: NDArray[np.float64]


def holds_models(file: Path) -> bool:
    return file.name.endswith(TAR_SUFFIXES) or bool(_MODEL.fullmatch(file.name))


def read_models(files: Iterable[Path], wanted: Collection[str]) -> Iterator[Model]:
    """The models of the wanted proteins. One that comes as both PDB and mmCIF is read once."""
    seen: set[str] = set()

    def is_new(folder: Path, name: str) -> bool:
        match = _MODEL.fullmatch(f"{folder}/{name}")
        if not match or match[1] in seen or locate(PurePath(name).name)[0] not in wanted:
            return False
        seen.add(match[1])
        return True

    for file in files:
        if file.name.endswith(TAR_SUFFIXES):
            for name, chunks in read_members(file, partial(is_new, file)):
                source = f"{file}/{name}"
                data = _joined(source, chunks)
                yield _model(source, _gunzipped(source, data) if name.endswith(".gz") else data)
        elif is_new(file.parent, file.name):
            yield _model(str(file), _joined(str(file), read_chunks(file)))


def _joined(source: str, chunks: Iterable[bytes]) -> bytes:
    data = b""
    for chunk in chunks:
        data += chunk
        if len(data) > MAX_MODEL_BYTES:
            raise InputError(source, f"it is over {MAX_MODEL_BYTES >> 20} MB", "Give models of single proteins")
    return data


def _gunzipped(source: str, data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=31)
    try:
        text = stream.decompress(data, MAX_MODEL_BYTES)
    except zlib.error:
        text = b""
    if not (text and stream.eof):
        cause = f"it is truncated, damaged or over {MAX_MODEL_BYTES >> 20} MB"
        raise InputError(source, cause, "Copy or download the archive again")
    return text


def _model(source: str, text: bytes) -> Model:
    import gemmi

    is_pdb = source.removesuffix(".gz").endswith(".pdb")
    try:
        structure = gemmi.read_structure_string(text, format=gemmi.CoorFormat.Pdb if is_pdb else gemmi.CoorFormat.Mmcif)
        declared = max((len(entity.full_sequence) for entity in structure.entities), default=0)
    except (RuntimeError, ValueError, IndexError) as error:
        raise InputError(source, f"it is not a readable model ({error})", "Copy or download it again") from error
    chains = structure[0] if len(structure) else ()
    residues = [(r.seqid.num, atom.b_iso) for chain in chains for r in chain if (atom := r.find_atom("CA", "*"))]
    numbers = {number for number, _ in residues} - {None}
    if not residues or len(numbers) != len(residues):
        raise InputError(source, "it does not hold exactly one protein chain", "Give AlphaFold's model of one protein")
    if len(residues) < declared:
        cause = f"it has {len(residues)} of its {declared} residues, so it is truncated or not a prediction"
        raise InputError(source, cause, "Give the whole AlphaFold model")
    # gemmi's single precision would put a model of exactly 70.1 at 70.099998.
    positions, plddt = np.array(residues).round(4).T
    if not ((plddt >= 0) & (plddt <= 100)).all() or not plddt.any():
        raise InputError(source, "its B-factors are not pLDDT, from 0 to 100", "Give a model as AlphaFold wrote it")
    refuse_fractions(source, "pLDDT", plddt.max())
    protein, offset = locate(PurePath(source).name)
    return Model(source, protein, offset, positions.astype(np.int32) + offset, plddt)
