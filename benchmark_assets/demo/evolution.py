"""Simulated proteomes: proteins made of domain families, diverging from a common ancestor."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate
from math import exp
from random import Random

from Bio.Align import substitution_matrices

RESIDUES = "ACDEFGHIKLMNPQRSTVWY"
# Roughly the percentages in real proteins.
FREQUENCIES = (8, 1.5, 5.5, 6.5, 4, 7, 2.5, 6, 6, 9.5, 2.5, 4, 4.5, 4, 5.5, 6.5, 5.5, 7, 1, 3)
DISORDERED, HYDROPHOBIC = "SSPPEEKKQGGADTRN", "LLLIIVVFAAGM"
# Five families of each length. The shortest come as tandem repeats.
FAMILY_LENGTHS = (24, 33, 45, 55, 68, 85, 125)
LONG_FAMILY_LENGTH = 265
# The families of one length make up a clan, as far as this many of them. They are this far from their common ancestor.
CLAN_SIZES = (2, 2, 3, 3, 3, 3, 2)
CLAN_DISTANCE = 0.6
N_GENES, N_PARALOGUES = 48, 5
INDELS_PER_SUBSTITUTION = 0.015
SITE_RATE, LINKER_RATE = 0.05, 2.5


@dataclass(frozen=True)
class Site:
    """One residue, how fast it changes, and the feature that it belongs to."""

    residue: str
    rate: float
    feature: str | None = None


@dataclass(frozen=True)
class Segment:
    """A domain of some family or, with no family, what lies between domains."""

    family: str | None
    sites: tuple[Site, ...]

    @property
    def sequence(self) -> str:
        return "".join(site.residue for site in self.sites)


Protein = list[Segment]
Proteome = dict[str, Protein]


def sequence_of(protein: Protein) -> str:
    return "".join(segment.sequence for segment in protein)


def simulate_families(random: Random) -> list[Segment]:
    lengths = [length + random.randint(-2, 2) for length in FAMILY_LENGTHS * 5] + [LONG_FAMILY_LENGTH]
    families = {_name(index): _family(random, _name(index), length) for index, length in enumerate(lengths)}
    for members in clans().values():
        founder = families[members[0]]
        families |= {name: replace(diverged(random, founder, CLAN_DISTANCE, 0), family=name) for name in members}
    return list(families.values())


def clans() -> dict[str, list[str]]:
    """The families of each clan."""
    return {
        f"SIMCLAN{first + 1}": [_name(first + copy * len(FAMILY_LENGTHS)) for copy in range(size)]
        for first, size in enumerate(CLAN_SIZES)
    }


def simulate_ancestor(random: Random, families: list[Segment]) -> list[Protein]:
    architectures = []
    for gene in range(N_GENES):
        first = families[gene % len(families)]
        copies = random.randint(2, 4) if len(first.sites) < 40 else 1
        partners = random.sample(families[:-1], gene >= len(families))
        architectures.append([*[first] * copies, *partners])
    architectures += random.sample(architectures, N_PARALOGUES)
    return [_protein(random, architecture) for architecture in architectures]


def descendant(random: Random, ancestor: list[Protein], prefix: str, distance: float, loss: float = 0) -> Proteome:
    """The proteome after `distance` substitutions a site, without a share `loss` of its genes and of its families."""
    families = sorted({segment.family for protein in ancestor for segment in protein if segment.family})
    lost = set(random.sample(families, round(loss * len(families))))
    proteome = {}
    for number, protein in enumerate(ancestor, 1):
        pace = distance * random.uniform(0.5, 1.5)
        kept = [diverged(random, segment, pace) for segment in protein if segment.family not in lost]
        if random.random() >= loss:
            proteome[f"{prefix}{number:03d}"] = kept
    return proteome


def diverged(random: Random, segment: Segment, distance: float, indels: float = INDELS_PER_SUBSTITUTION) -> Segment:
    sites = []
    for site in segment.sites:
        if random.random() < exp(-distance * site.rate):
            sites.append(site)
        elif site.feature or random.random() >= 2 * indels:
            sites.append(replace(site, residue=random.choices(RESIDUES, cum_weights=_replacements(site.residue))[0]))
        elif random.random() < 0.5:
            sites += [site, *_sites(random.choices(DISORDERED, k=random.randint(1, 3)))]
    return Segment(segment.family, tuple(sites))


@cache
def _replacements(residue: str) -> list[float]:
    """Cumulative odds of each residue taking this one's place. BLOSUM62's scores are in half bits."""
    scores = substitution_matrices.load("BLOSUM62")[residue]
    odds = (share * 2 ** (scores[new] / 2) * (new != residue) for new, share in zip(RESIDUES, FREQUENCIES, strict=True))
    return list(accumulate(odds))


def _name(index: int) -> str:
    return f"SIM{index + 1:03d}"


def _family(random: Random, name: str, length: int) -> Segment:
    residues = random.choices(RESIDUES, FREQUENCIES, k=length)
    sites = [Site(residue, random.choice((0.15, 0.6, 1.2, 2.0))) for residue in residues]
    if length < 40:
        return Segment(name, tuple(replace(site, feature="REPEAT") for site in sites))
    widths = {"ACT_SITE": 1, "BINDING": random.choice((1, 6)), "DNA_BIND": length * 2 // 3}
    for feature in random.sample(sorted(widths), 2):
        start = {"ACT_SITE": 3, "BINDING": 5, "DNA_BIND": 12}[feature]
        for at in range(start, start + widths[feature]):
            sites[at] = Site(sites[at].residue, sites[at].rate if feature == "DNA_BIND" else SITE_RATE, feature)
    return Segment(name, tuple(sites))


def _protein(random: Random, architecture: list[Segment]) -> Protein:
    protein = [_linker(random, random.choice((4, 8, 15, 70)))]
    for family in architecture:
        protein += [diverged(random, family, random.uniform(0.3, 1.2)), _linker(random, random.randint(3, 10))]
    if random.random() < 0.15:
        protein += [Segment(None, _sites(random.choices(HYDROPHOBIC, k=21), "TRANSMEM")), _linker(random, 5)]
    return protein


def _linker(random: Random, length: int) -> Segment:
    return Segment(None, _sites(random.choices(DISORDERED, k=length)))


def _sites(residues: list[str], feature: str | None = None) -> tuple[Site, ...]:
    return tuple(Site(residue, 0.5 if feature else LINKER_RATE, feature) for residue in residues)
