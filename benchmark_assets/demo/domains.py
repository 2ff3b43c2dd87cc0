"""The files of the demo's domain track."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from math import hypot
from pathlib import Path
from random import Random

from pyhmmer import easel, plan7

from benchmark_assets.demo import evolution, my_tool
from benchmark_assets.demo.evolution import Protein, Proteome, Segment

# Each relative's substitutions a site since the common ancestor, and the share of genes and families that it lost.
RELATIVES = {"near": (0.2, 0.03), "middle": (1.0, 0.1), "far": (2.6, 0.2)}
QUERY_DISTANCE = 0.1
KMER_SIZES = (3, 4, 6)
KMER_COLUMNS = ("query_name", "target_name", "query_from", "query_to", "target_from", "target_to", "shared_kmers")
KMER_JOIN, MIN_SHARED_KMERS = 40, 2
N_NEIGHBOURS = 10
NOT_RUN = (6, "far")
SEQUENCES_PER_MODEL = 12
TRACE_START_MS = 1_750_000_000_000

Row = Sequence[object]


def write_domain_track(folder: Path, seed: int) -> None:
    random = Random(seed)
    families = evolution.simulate_families(random)
    ancestor = evolution.simulate_ancestor(random, families)
    proteomes = {"queries": evolution.descendant(random, ancestor, "query", QUERY_DISTANCE)}
    proteomes |= {name: evolution.descendant(random, ancestor, name, *history) for name, history in RELATIVES.items()}
    sequences = {
        side: {name: evolution.sequence_of(protein) for name, protein in proteome.items()}
        for side, proteome in proteomes.items()
    }
    (folder / "proteomes").mkdir()
    for side, records in sequences.items():
        fasta = "".join(f">{name} simulated\n{sequence}\n" for name, sequence in records.items())
        (folder / "proteomes" / f"{side}.fasta").write_text(fasta)

    proteins = [item for proteome in proteomes.values() for item in proteome.items()]
    for name, annotate in (("domains", _domains), ("features", _features)):
        rows = ((accession, *annotation) for accession, protein in proteins for annotation in annotate(protein))
        _write_table(folder / "truth" / f"{name}.tsv", ("protein", "family", "start", "end"), rows)
    _write_table(folder / "truth" / "families.tsv", ("family", "clan", "name"), _families(families))
    (folder / "favourites.txt").write_text("".join(f"{name}\n" for name in list(proteomes["queries"])[::2]))
    _write_table(folder / "plddt.tsv", ("protein", "plddt"), _plddt(random, proteomes["queries"]))
    write_models(folder / "families.hmm", random, families)

    searches = [(k, relative) for k in KMER_SIZES for relative in RELATIVES if (k, relative) != NOT_RUN]
    for k, relative in searches:
        found = my_tool.search(sequences["queries"], sequences[relative], k, KMER_JOIN)
        hits = (hit for hit in found if hit[-1] >= MIN_SHARED_KMERS)
        _write_table(folder / "hits" / f"kmers.k{k}.{relative}.tsv", KMER_COLUMNS, hits)
    for relative in RELATIVES:
        pairs = _nearest_by_composition(sequences["queries"], sequences[relative])
        _write_table(folder / "hits" / f"composition.{relative}.tsv", ("query", "target", "score"), pairs)
    fields = ("task_id", "hash", "name", "status", "cpus", "submit", "realtime", "peak_rss")
    _write_table(folder / "simulated_trace.txt", fields, _trace(random, searches))


def _write_table(file: Path, header: Row, rows: Iterable[Row]) -> None:
    file.parent.mkdir(exist_ok=True)
    with file.open("w") as stream:
        csv.writer(stream, delimiter="\t", lineterminator="\n").writerows([header, *rows])


def _domains(protein: Protein) -> Iterator[Row]:
    return _intervals((segment.family, len(segment.sites)) for segment in protein)


def _features(protein: Protein) -> Iterator[Row]:
    runs = groupby(site.feature for segment in protein for site in segment.sites)
    return _intervals((feature, len(list(sites))) for feature, sites in runs)


def _intervals(stretches: Iterable[tuple[str | None, int]]) -> Iterator[Row]:
    end = 0
    for label, length in stretches:
        end += length
        if label:
            yield label, end - length + 1, end


def _families(families: list[Segment]) -> Iterator[Row]:
    clan_of = {family: clan for clan, members in evolution.clans().items() for family in members}
    for number, family in enumerate(families, 1):
        kind = "repeat" if family.sites[0].feature == "REPEAT" else "domain"
        yield family.family, clan_of.get(str(family.family)), f"sim_{kind}_{number}"


def _nearest_by_composition(queries: dict[str, str], targets: dict[str, str]) -> Iterator[Row]:
    """Stands for an embedding method: the cosine between two proteins' counts of each pair of adjacent residues."""

    def embedded(sequence: str) -> dict[tuple[str, str], float]:
        counts = Counter(pairwise(sequence))
        length = hypot(*counts.values())
        return {pair: count / length for pair, count in counts.items()}

    vectors = {target: embedded(sequence) for target, sequence in targets.items()}
    for query, sequence in queries.items():
        own = embedded(sequence).items()
        cosines = Counter({name: sum(x * other.get(pair, 0) for pair, x in own) for name, other in vectors.items()})
        yield from ((query, target, round(cosine, 4)) for target, cosine in cosines.most_common(N_NEIGHBOURS))


def _plddt(random: Random, queries: Proteome) -> Iterator[Row]:
    """Confident on domains, and not between them."""
    for name, protein in queries.items():
        folded = sum(len(segment.sites) for segment in protein if segment.family) / len(evolution.sequence_of(protein))
        yield name, round(min(98, 15 + 85 * folded + random.uniform(-8, 8)), 1)


def write_models(file: Path, random: Random, families: list[Segment]) -> None:
    """One profile HMM a family, from members that are in none of the proteomes."""
    amino = easel.Alphabet.amino()
    builder, background = plan7.Builder(amino), plan7.Background(amino)
    with file.open("wb") as stream:
        for family in families:
            members = [
                easel.TextSequence(name=str(number), sequence=evolution.diverged(random, family, 1.2, 0).sequence)
                for number in range(SEQUENCES_PER_MODEL)
            ]
            alignment = easel.TextMSA(name=family.family, description="simulated", sequences=members)
            model = builder.build_msa(alignment.digitize(amino), background)[0]
            model.creation_time = model.command_line = None
            model.write(stream)


def _trace(random: Random, searches: list[tuple[int, str]]) -> Iterator[Row]:
    """Invented figures, in Nextflow's raw units. The first search fails once, and is tried again."""
    tasks = [(f"kmerIndex ({relative})", "COMPLETED", 40) for relative in RELATIVES]
    for k, relative in searches:
        statuses = ["FAILED", "COMPLETED"] if (k, relative) == searches[0] else ["COMPLETED"]
        tasks += [(f"kmerSearch ({relative} k{k})", status, 900 // k**2) for status in statuses]
    for number, (name, status, milliseconds) in enumerate(tasks, 1):
        task_hash = f"{random.getrandbits(8):02x}/{random.getrandbits(24):06x}"
        realtime = round(milliseconds * random.uniform(0.8, 1.2))
        peak_rss = random.randint(20, 30) << 20 if status == "COMPLETED" else "-"
        yield number, task_hash, name, status, 2, TRACE_START_MS + 1000 * number, realtime, peak_rss
