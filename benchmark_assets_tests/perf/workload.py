"""Simulated studies of any size, for timing. Family sizes follow Zipf's law, and short families come in tandem."""

from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
import yaml

N_FAMILIES = 5000
ROWS_AT_ONCE = 2_500_000
CHANCE_SHARE = 0.25
FEATURES = {"ACT_SITE": 1, "BINDING": 8, "TRANSMEM": 21, "MOTIF": 6, "COILED": 45, "DOMAIN": 200}  # And their lengths.
COLUMNS = ["query", "target", "qstart", "qend", "tstart", "tend", "bits", "evalue"]


@dataclass(frozen=True)
class Workload:
    n_hits: int  # Of each search.
    n_settings: int = 1
    n_relatives: int = 1
    n_tools: int = 1
    n_truth_sets: int = 1  # Domains, then features, then domains at a stricter IoU.
    n_queries: int = 1000
    n_targets: int = 20_000
    free_ends: bool = False  # Otherwise a domain's alignments share a few ends, as one tool's do.
    giant_repeats: int = 0  # Copies of the commonest family on the first query, as on titin.

    def write(self, folder: Path, seed: int) -> Path:
        rng = np.random.default_rng(seed)
        sizes = rng.lognormal(4.6, 0.7, N_FAMILIES).clip(20, 600).astype(int)
        sizes[:3] = 25, 250, 90
        queries = Proteome(rng, sizes, "Q", self.n_queries, self.giant_repeats)
        targets = Proteome(rng, sizes, "T", self.n_targets)
        (folder / "hits").mkdir(parents=True)
        for proteome in (queries, targets):
            proteome.write(folder)
        _write(folder / "plddt.tsv", {"protein": queries.names, "plddt": rng.uniform(35, 98, self.n_queries).round(1)})
        identity = rng.uniform(15, 100, len(queries.family)).round(1)
        relatives = [f"species{number:02}" for number in range(self.n_relatives)]
        tools = [f"t{number}" for number in range(self.n_tools)]
        for relative in relatives:
            _write(folder / f"identity.{relative}.tsv", queries.annotations() | {"identity": identity})
            for tool, setting in product(tools, range(self.n_settings)):
                self.write_hits(folder / "hits" / f"{tool}.s{setting}.{relative}.tsv", rng, queries, targets)
        domains = {"files": [{"path": "?.tsv", "format": "table"}]}
        features = {
            "kind": "features",
            "reachable_via": "domains",
            "files": [{"path": "?.features.tsv", "format": "table"}],
        }
        truth_sets = {"domains": domains, "features": features, "strict": domains | {"min_iou": 0.8}}
        study = {
            "name": "simulated",
            "queries": "Q.fasta",
            "relatives": {name: {"proteome": "T.fasta", "mya": 100 * at} for at, name in enumerate(relatives, 1)},
            "truth_sets": dict(islice(truth_sets.items(), self.n_truth_sets)),
            "plddt": "plddt.tsv",
            "identity": "identity.{relative}.tsv",
            "searches": [
                {
                    "tool": tool,
                    "format": "blast",
                    "path": f"hits/{tool}.{{setting}}.{{relative}}.tsv",
                    "columns": COLUMNS,
                }
                for tool in tools
            ],
        }
        (folder / "study.yaml").write_text(yaml.safe_dump(study))
        return folder / "study.yaml"

    def write_hits(self, file: Path, rng: np.random.Generator, queries: Proteome, targets: Proteome) -> None:
        by_family = np.argsort(targets.family, kind="stable")
        members = np.bincount(targets.family, minlength=N_FAMILIES)
        first, weights = members.cumsum() - members, members[queries.family]
        with file.open("wb") as stream:
            for done in range(0, self.n_hits, ROWS_AT_ONCE):
                n = min(ROWS_AT_ONCE, self.n_hits - done)
                own = np.sort(rng.choice(len(weights), n, p=weights / weights.sum()))
                other = by_family[first[queries.family[own]] + rng.integers(weights[own])]
                is_chance = rng.random(n) < CHANCE_SHARE
                other[is_chance] = rng.integers(len(by_family), size=is_chance.sum())
                shifts = rng.laplace(0, 25, (2, n)) if self.free_ends else 4 * rng.geometric(0.3, (2, n)) - 8
                bits = np.where(is_chance, rng.gumbel(9, 3, n), rng.lognormal(3.8, 0.6, n)).round(1)
                hit = dict(zip(("query", "qstart", "qend"), queries.around(own, shifts), strict=True))
                hit |= zip(("target", "tstart", "tend"), targets.around(other, shifts), strict=True)
                hit |= {"bits": bits, "evalue": (1e4 * 0.5**bits).astype(np.float32)}
                arrow_csv.write_csv(pa.table(hit).select(COLUMNS), stream, _PLAIN)


class Proteome:
    def __init__(self, rng: np.random.Generator, sizes: np.ndarray, prefix: str, n: int, giant: int = 0) -> None:
        self.prefix, self.names = prefix, pa.array([f"{prefix}{number:05}" for number in range(n)])
        protein = np.repeat(np.arange(n), rng.geometric(0.65, n))
        popularity = 1 / np.arange(4, N_FAMILIES + 4)
        family = rng.choice(N_FAMILIES, len(protein), p=popularity / popularity.sum())
        copies = np.where(sizes[family] < 45, rng.geometric(0.2, len(family)), 1)
        if giant:
            family[0], copies[0] = 2, giant
        self.protein, self.family = protein.repeat(copies), family.repeat(copies)
        spans = sizes[self.family] + rng.integers(3, 40, len(self.family))
        self.lengths = np.bincount(self.protein, spans).astype(int)
        self.end = spans.cumsum() - (self.lengths.cumsum() - self.lengths)[self.protein]
        self.start = self.end - sizes[self.family] + 1
        self.lengths += 80

    def annotations(self) -> dict:
        families = pa.array([f"PF{number:05}" for number in self.family])
        return {"protein": self.names.take(self.protein), "family": families, "start": self.start, "end": self.end}

    def around(self, domains: np.ndarray, shifts: np.ndarray) -> tuple:
        protein = self.protein[domains]
        start = (self.start[domains] - shifts[0]).clip(1, self.lengths[protein]).astype(int)
        end = (self.end[domains] + shifts[1]).clip(start, self.lengths[protein]).astype(int)
        return self.names.take(protein), start, end

    def write(self, folder: Path) -> None:
        records = (
            f">{name}\n{'M' * length}\n" for name, length in zip(self.names.to_pylist(), self.lengths, strict=True)
        )
        (folder / f"{self.prefix}.fasta").write_text("".join(records))
        _write(folder / f"{self.prefix}.tsv", self.annotations())
        kind = self.family % len(FEATURES)
        start = (self.start + self.end) // 2
        end = np.minimum(start + np.array(list(FEATURES.values()))[kind] - 1, self.end)
        features = {"family": pa.array(FEATURES).take(kind), "start": start, "end": end}
        _write(folder / f"{self.prefix}.features.tsv", self.annotations() | features)


def write_pairs(folder: Path, seed: int, n_pairs: int, n_domains: int = 11_000) -> Path:
    """Scored pairs of domains in no order, of which those of one fold score higher."""
    rng = np.random.default_rng(seed)
    names = pa.array([f"d{number:05}a_" for number in range(n_domains)])
    fold = rng.zipf(1.3, n_domains) % 1000
    classes = [f"{'abcd'[f % 4]}.{f + 1}.{rng.integers(1, 4)}.{rng.integers(1, 4)}" for f in fold]
    _write(folder / "classes.tsv", {"name": names, "class": classes})
    with (folder / "pairs.tsv").open("wb") as stream:
        stream.write(b"query\ttarget\tscore\n")
        for done in range(0, n_pairs, ROWS_AT_ONCE):
            query, target = rng.integers(n_domains, size=(2, min(ROWS_AT_ONCE, n_pairs - done)))
            score = (
                rng.uniform(0, 40, len(query)) + (fold[query] == fold[target]) * rng.uniform(0, 90, len(query))
            ).round(2)
            arrow_csv.write_csv(pa.table([names.take(query), names.take(target), score], list("qts")), stream, _PLAIN)
    homology = {"classes": "classes.tsv", "searches": [{"tool": "t0", "format": "pairs", "path": "pairs.tsv"}]}
    (folder / "study.yaml").write_text(yaml.safe_dump({"name": "simulated", "homology": homology}))
    return folder / "study.yaml"


def write_clusters(folder: Path, seed: int, n_predictions: int, n_clusters: int, n_contigs: int) -> None:
    rng = np.random.default_rng(seed)
    for name, key, n in (("predictions", "region_id", n_predictions), ("known", "cluster_id", n_clusters)):
        start = rng.integers(1_000_000 if n_contigs > 1 else 9_000_000, size=n)
        rows = {key: np.char.add(name[0], np.arange(n).astype(str))}
        rows["contig"] = np.char.add("C", rng.integers(n_contigs, size=n).astype(str))
        rows |= {"start": start, "end": start + rng.integers(2000, 60_000, n), "p_bgc": rng.random(n).round(3)}
        _write(folder / f"{name}.tsv", rows)


_PLAIN = arrow_csv.WriteOptions(include_header=False, delimiter="\t", quoting_style="none")


def _write(file: Path, columns: dict) -> None:
    with file.open("wb") as stream:
        stream.write("\t".join(columns).encode() + b"\n")
        arrow_csv.write_csv(pa.table(columns), stream, _PLAIN)
