"""A small cluster track: simulated known clusters, and simulated finders that write the real programs' layouts."""

import json
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

N_GENOMES = 6
N_SITES = 14
SITE_BP = 200_000
CLASSES = (["PKS"], ["NRPS"], ["ribosomal"], ["terpene"], ["NRPS", "PKS"])

SECTION = """\
# The gene-cluster track. All of it is simulated: the known clusters are not MIBiG's, and the three finders only
# write the file layouts of antiSMASH, DeepBGC and GECCO. Their scores say nothing about those programs.
clusters:
  truth: {path: clusters/known, format: mibig}     # for real data, MIBiG's JSON archive
  aliases: clusters/aliases.tsv                    # one finder names the contigs in its own way
  scopes:                                          # the contigs that the finders were run on
    all_genomes: clusters/all_genomes.txt
    first_two: clusters/first_two.txt
  predictions:                                     # each is read once, and sliced by every scope
    - {tool: simulated_wide, format: antismash, path: "clusters/simulated_wide/*.json"}
    - {tool: simulated_eager, format: deepbgc, path: "clusters/simulated_eager/*.bgc.tsv"}
    - {tool: simulated_tight, format: gecco, path: "clusters/simulated_tight/*.clusters.tsv"}
  min_cluster_frac: 0.5                            # a match covers at least half of a known cluster
"""


@dataclass(frozen=True)
class Site:
    """A simulated cluster, or a finder's call of one."""

    start: int
    end: int
    classes: Sequence[str]
    score: float = 1.0


@dataclass(frozen=True)
class Finder:
    sensitivity: float
    margin_bp: tuple[int, int]  # How far a call reaches past each end of a cluster.
    split_rate: float
    n_spurious: int

    def calls(self, sites: Iterable[Site], rng: random.Random) -> list[Site]:
        calls = []
        for site in sites:
            if rng.random() < self.sensitivity:
                start, end = site.start - rng.randint(*self.margin_bp), site.end + rng.randint(*self.margin_bp)
                third = (end - start) // 3
                cuts = [start, start + third, end - third, end] if rng.random() < self.split_rate else [start, end]
                for first, last in pairwise(cuts):
                    calls.append(Site(first, last - 200, site.classes, round(rng.uniform(0.65, 1), 5)))
        for _ in range(self.n_spurious):
            start = rng.randrange((N_SITES - 1) * SITE_BP)
            calls.append(Site(start, start + rng.randint(2_000, 15_000), [], round(rng.uniform(0.5, 0.8), 5)))
        return sorted(calls, key=lambda call: call.start)


WIDE = Finder(sensitivity=0.92, margin_bp=(5_000, 25_000), split_rate=0, n_spurious=0)
EAGER = Finder(sensitivity=0.85, margin_bp=(-2_000, 9_000), split_rate=0.25, n_spurious=20)
TIGHT = Finder(sensitivity=0.7, margin_bp=(-2_500, 2_500), split_rate=0.05, n_spurious=2)


def write_cluster_track(folder: Path, seed: int) -> str:
    """Writes the inputs under `clusters` in the study's folder, and returns the study's section for them."""
    rng = random.Random(seed)
    contigs = {f"genome{number}": f"SIM{number:06d}.1" for number in range(1, N_GENOMES + 1)}
    files = {
        "all_genomes.txt": "".join(f"{contig}\n" for contig in contigs.values()),
        "first_two.txt": "".join(f"{contig}\n" for contig in list(contigs.values())[:2]),
        "aliases.tsv": _tsv("alias canonical", [(f"{name}_chromosome", contig) for name, contig in contigs.items()]),
    }
    known: list[tuple[str, Site]] = []
    for name, contig in contigs.items():
        sites = list(_sites(rng))
        # As in MIBiG, many real clusters are not known, so a correct prediction may match nothing.
        known += [(contig, site) for site in sites if rng.random() < 0.6]
        files[f"simulated_wide/{name}.json"] = _antismash(contig, WIDE.calls(sites, rng))
        files[f"simulated_eager/{name}.bgc.tsv"] = _deepbgc(f"{name}_chromosome", EAGER.calls(sites, rng))
        files[f"simulated_tight/{name}.clusters.tsv"] = _gecco(contig, TIGHT.calls(sites, rng))
    for number, (contig, site) in enumerate(known, 1):
        files[f"known/SIMBGC{number:04d}.json"] = _mibig(f"SIMBGC{number:04d}", contig, site)
    for name, text in files.items():
        (folder / "clusters" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "clusters" / name).write_text(text, "utf-8")
    return SECTION


def _sites(rng: random.Random) -> Iterator[Site]:
    for slot in range(N_SITES):
        start = slot * SITE_BP + rng.randint(30_000, 60_000)
        end = start + rng.randint(12_000, 70_000)
        yield Site(start, end, rng.choice(CLASSES))
        if rng.random() < 0.15:  # A close neighbour, which a wide call takes in too.
            yield Site(end + 500, end + 12_500, rng.choice(CLASSES))


def _mibig(accession: str, contig: str, site: Site) -> str:
    entry = {
        "accession": accession,
        "status": "active",
        "comment": "Simulated, in the layout of MIBiG 4.0.",
        "loci": [{"accession": contig, "location": {"from": site.start + 1, "to": site.end}}],
        "biosynthesis": {"classes": [{"class": name} for name in site.classes]},
    }
    return json.dumps(entry, indent=2)


def _antismash(contig: str, calls: Sequence[Site]) -> str:
    features = [
        {
            "type": "region",
            "location": f"[{call.start}:{call.end}](+)",
            "qualifiers": {"region_number": [str(number)], "product": call.classes},
        }
        for number, call in enumerate(calls, 1)
    ]
    return json.dumps({"version": "simulated", "records": [{"id": contig, "features": features}]}, indent=2)


def _deepbgc(contig: str, calls: Sequence[Site]) -> str:
    return _tsv(
        "sequence_id detector bgc_candidate_id nucl_start nucl_end simulated_score product_class",
        [
            (contig, "simulated", f"{contig}_{c.start}-{c.end}.1", c.start, c.end, c.score, "-".join(c.classes))
            for c in calls
        ],
    )


def _gecco(contig: str, calls: Sequence[Site]) -> str:
    return _tsv(
        "sequence_id cluster_id start end average_p type",
        [
            (contig, f"{contig}_cluster_{number}", call.start + 1, call.end, call.score, ";".join(call.classes))
            for number, call in enumerate(calls, 1)
        ],
    )


def _tsv(header: str, rows: Sequence[Sequence[Any]]) -> str:
    return "".join("\t".join(map(str, row)) + "\n" for row in [header.split(), *rows])
