"""Benchmarks of the reference readers and of identity, on simulated files."""

import gzip
import multiprocessing
import random
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.formats.truth.reading import read_truth
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.building import build

TABLE_ROWS = 10_000_000
TEXT_BYTES = 1_000_000_000
# As many as 16 proteomes have. A file names some of them, among far more that no study wants.
N_WANTED = 320_000
WANTED_PER_PIECE = 3200
ROWS_PER_PIECE = 100_000
# Each piece of a file repeats one text, with the piece's number in place of this mark in every accession.
MARK = "@@@@"


def _accession(rng: random.Random, share_wanted: float) -> str:
    return f"{'A0' if rng.random() < share_wanted else 'B1'}{MARK}{rng.randrange(WANTED_PER_PIECE):04}"


def _wanted(n_pieces: int) -> pa.Array:
    return pa.array([f"A0{piece:04}{number:04}" for piece in range(n_pieces) for number in range(WANTED_PER_PIECE)])


def _located(rng: random.Random) -> Iterator[tuple[str, str, int, int]]:
    for _ in range(ROWS_PER_PIECE):
        start = rng.randrange(1, 900)
        yield _accession(rng, 0.01), f"PF{rng.randrange(20_000):05}", start, start + rng.randrange(20, 300)


def _regions(rng: random.Random) -> str:
    return "".join(files.pfam_region(*row, rng.randbytes(16).hex()) for row in _located(rng))


def _table(rng: random.Random) -> str:
    return files.annotation_table(_located(rng)).partition("\n")[2]


def _interproscan(rng: random.Random) -> str:
    analyses = ("Pfam", "PANTHER", "Gene3D")
    return "".join(files.interproscan_row(*row, rng.randbytes(16).hex(), rng.choice(analyses)) for row in _located(rng))


def _stockholm(rng: random.Random, has_markup: bool) -> str:
    alignments = []
    for family in range(20):
        width, markup, rows = rng.randrange(60, 400), [], []
        for _ in range(1500):
            protein, region = _accession(rng, 0.01), f"{rng.randrange(1, 50)}-{rng.randrange(60, 400)}"
            name = f"{protein}_SIMUL/{region}" if has_markup else f"{protein}.1/{region}"
            markup += [f"#=GS {name:34} AC {protein}.1\n"] * has_markup
            rows.append(f"{name:36}{''.join(rng.choices(files.RESIDUES + '.' * 20, k=width))}\n")
        alignments.append(files.stockholm(f"PF{family:05}.1", [], "".join(markup + rows)))
    return "".join(alignments)


def _swissprot(rng: random.Random) -> str:
    entries = []
    for _ in range(1500):
        sequence = files.residues(rng.randrange(100, 700), rng.random())
        features = [
            f"{rng.choice(['DOMAIN', 'BINDING', 'HELIX', 'STRAND']):16}{start}..{start + 9}\n"
            f'FT                   /evidence="ECO:{rng.randrange(10**7):07}"'
            for start in rng.sample(range(1, 90), 10)
        ]
        remarks = "".join(f"DR   PDB; {rng.randbytes(6).hex()}; X-ray; 2.00 A; A/B/C/D=1-100.\n" for _ in range(90))
        # A fifth of Swiss-Prot is of the usual model organisms.
        entries.append(files.swissprot_entry(_accession(rng, 0.2), sequence, features, remarks))
    return "".join(entries)


def _write_gzip(file: Path, header: str, piece: str, n_pieces: int) -> None:
    with gzip.open(file, "wb", compresslevel=1) as stream:
        stream.write(header.encode())
        for number in range(n_pieces):
            stream.write(piece.replace(MARK, f"{number:04}").encode())


def _floor(file: Path) -> float:
    """CPU seconds to decompress the file and split it into lines."""
    started = time.process_time()
    with pa.input_stream(file) as stream:
        while chunk := stream.read(8 << 20):
            pc.split_pattern(pa.array([chunk]), "\n")
    return time.process_time() - started


def _read(file: Path, format: str) -> tuple[float, int, float]:
    wanted = _wanted(N_WANTED // WANTED_PER_PIECE)
    started = time.process_time()
    rows = pa.concat_tables(read_truth(file, format, wanted))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.process_time() - started, len(rows), peak / (1e6 if sys.platform == "darwin" else 1e3)


def _truth_case(format: str, make: Callable[[random.Random], str], header: str, folder: Path, seed: int) -> str:
    piece = make(random.Random(seed))
    is_table = format not in ("stockholm", "swissprot")
    n_pieces = TABLE_ROWS // ROWS_PER_PIECE if is_table else -(-TEXT_BYTES // len(piece))
    file = folder / f"{format}.gz"
    _write_gzip(file, header, piece, n_pieces)
    # A fresh process, so that the peak is the reader's.
    with ProcessPoolExecutor(1, multiprocessing.get_context("forkserver")) as process:
        seconds, n_rows, peak_mb = process.submit(_read, file, format).result()
    floor = _floor(file)
    file.unlink()
    return (
        f"{n_pieces * len(piece) / 1e9:.2f} GB of text, {n_rows:,} rows kept: {seconds:.1f} CPU s, "
        f"{seconds / floor:.1f}x the floor of {floor:.1f} s, {peak_mb:.0f} MB"
    )


def _identity_case(folder: Path, seed: int) -> str:
    """1,000 queries against 20,000 proteins, in families of very unequal sizes."""
    rng = random.Random(seed)
    ancestors = [files.residues(rng.randrange(25, 300), rng.random()) for _ in range(5000)]
    weights = [1 / rank for rank in range(5, len(ancestors) + 5)]
    proteomes, truth = {}, []
    for side, n_proteins in (("queries", 1000), ("mouse", 20_000)):
        sequences = {f"{side}{number}": "" for number in range(n_proteins)}
        for name in sequences:
            for family in rng.choices(range(len(ancestors)), weights, k=2):
                start = len(sequences[name]) + 1
                sequences[name] += "".join(
                    rng.choice(files.RESIDUES) if rng.random() < 0.3 else a for a in ancestors[family]
                )
                truth.append((name, f"PF{family:05}", start, len(sequences[name])))
        proteomes[f"{side}.fasta"] = files.fasta(sequences)
    study = files.write_study(folder / "identity", {**proteomes, "truth.tsv": files.annotation_table(truth)})
    built = build(study, folder / "identity" / "out", "annotations")
    started = time.process_time()
    n_rows = built.materialize("identity", force=True).rows
    return f"{n_rows:,} query domains against 40,000: {time.process_time() - started:.1f} CPU s"


CASES: dict[str, Callable[[Path, int], str]] = {
    "pfam_regions": partial(_truth_case, "pfam_regions", _regions, files.REGIONS_HEADER),
    "stockholm": partial(_truth_case, "stockholm", partial(_stockholm, has_markup=False), ""),
    "stockholm_with_markup": partial(_truth_case, "stockholm", partial(_stockholm, has_markup=True), ""),
    "swissprot": partial(_truth_case, "swissprot", _swissprot, ""),
    "truth_table": partial(_truth_case, "table", _table, files.annotation_table([])),
    "pfam_proteome": partial(_truth_case, "pfam_proteome", lambda rng: files.pfam_proteome(_located(rng)), ""),
    "interproscan": partial(_truth_case, "interproscan", _interproscan, ""),
    "identity": _identity_case,
}
