"""The demo's stand-in for SCOP: simulated domains, in folds, superfamilies and families."""

from itertools import product
from pathlib import Path
from random import Random

from benchmark_assets.demo.evolution import FREQUENCIES, RESIDUES, Segment, Site, diverged

CLASSES, FOLDS_PER_CLASS = "ab", 9
# Substitutions a site from a fold's ancestor to a superfamily's, from there to a family's, and from there to a domain.
SUPERFAMILY_DISTANCE, FAMILY_DISTANCE, DOMAIN_DISTANCE = 1.1, 0.55, 0.45

STUDY = """\
# Domains that are searched all against all, as those of SCOP40 are. Their classes are in the FASTA file's headers.
homology:
  domains: scop/domains.fasta
  searches:
    - tool: scop_mine
      run: [python3, my_tool.py, "{queries}", "{targets}"]
      settings: {k4: [-k, 4, --join, 40], k4_extended: [-k, 4, --extend]}
      format: table
      zero_based: true
    # With its filters loosened, phmmer reports chance hits too, and its E-values can be checked against them.
    - {tool: scop_phmmer, run: phmmer, settings: {loose: [--F1, 0.1, --F2, 0.05, --F3, 0.02]}}

"""


def write_homology_track(folder: Path, seed: int) -> str:
    """Writes the domains under `scop` in the study's folder, and returns the study's section for them."""
    random = Random(seed)
    records: list[str] = []
    for letter, fold in product(CLASSES, range(1, FOLDS_PER_CLASS + 1)):
        residues = random.choices(RESIDUES, FREQUENCIES, k=random.randint(60, 110))
        ancestor = Segment(None, tuple(Site(residue, random.choice((0.15, 0.6, 1.2, 2.0))) for residue in residues))
        for superfamily in (1, 2):
            founder = diverged(random, ancestor, SUPERFAMILY_DISTANCE)
            for family in (1, 2):
                parent = diverged(random, founder, FAMILY_DISTANCE * random.uniform(0.5, 1.5))
                for _ in range(random.randint(2, 3)):
                    header = f"sim{len(records) + 1:03d} {letter}.{fold}.{superfamily}.{family} simulated"
                    records.append(f">{header}\n{diverged(random, parent, DOMAIN_DISTANCE).sequence}\n")
    (folder / "scop").mkdir()
    (folder / "scop" / "domains.fasta").write_text("".join(records))
    return STUDY
