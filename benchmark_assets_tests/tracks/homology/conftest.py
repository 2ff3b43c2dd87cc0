import random
from itertools import product

import pytest
import yaml

from benchmark_assets_tests.building import build
from benchmark_assets_tests.toy import Toy, tsv

# 32 superfamilies, which is enough for intervals, and a class whose one domain is asked nothing.
CLASSES = {
    f"d{at:03}a_": f"{'ab'[fold % 2]}.{fold}.{superfamily}.{family}"
    for at, (fold, superfamily, family, _) in enumerate(product(range(16), (1, 2), (1, 2), (1, 2)))
} | {"d9zz.1": "g.1.1.1"}


def scop_rows(skill):
    """The closer two domains are, the higher they tend to score."""
    draw = random.Random(skill)
    return [
        (query, target, round(draw.gauss(skill * closeness, 1), 1))
        for query, target in product(CLASSES, CLASSES)
        for closeness in [sum(CLASSES[query].split(".")[:n] == CLASSES[target].split(".")[:n] for n in (2, 3, 4))]
        if draw.random() < (0.8 if closeness else 0.2)
    ]


def write_scop(folder):
    """Returns the study's section. `evalues` is `good`, with a score of which less is better."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "classes.tsv").write_text(tsv(CLASSES.items()))
    for name, skill in (("good", 2), ("poor.a", 0.5), ("poor.b", 1)):
        (folder / f"{name}.tsv").write_text(tsv(scop_rows(skill), ("query", "target", "score")))
    (folder / "evalues.tsv").write_text(tsv((f"{q}.pdb", f"{t}/a.1", 10 ** (1 - s)) for q, t, s in scop_rows(2)))
    (folder / "foreign.tsv").write_text(tsv([("x", "y", 1)], ("query", "target", "score")))
    searches = [
        {"tool": "good", "format": "pairs", "path": "good.tsv", "version": "2.1"},
        {"tool": "poor <b>'s", "format": "pairs", "path": "poor.{setting}.tsv"},
        {"tool": "evalues", "format": "blast", "path": "evalues.tsv", "columns": ["query", "target", "evalue"]},
        {"tool": "foreign", "format": "pairs", "path": "foreign.tsv"},
    ]
    return {
        "classes": "classes.tsv",
        "searches": [searches[0], searches[1], searches[2] | {"score": "evalue"}, searches[3]],
    }


def write_scop_study(folder, **section):
    (folder / "study.yaml").write_text(yaml.safe_dump({"name": "scop", "homology": write_scop(folder) | section}))
    return folder / "study.yaml"


def write_both_tracks(folder):
    """SCOP, and the toy study with a tool without positions, a decoy, and a tool `good` that is in both tracks."""
    toy = Toy(folder)
    entry = toy.study["searches"][0]
    toy.hits([(f"Q{n}", f"M{n}", 11, 110, 11, 110, 20 + n) for n in range(4)], "exact")
    chance = [("Q0", "M1", 20, 0.5), ("Q0", "M1", 25, 0.01), ("Q0", "M2", 20, 1), ("Q1", "M1", 19.9, 2)]
    columns = [*entry["columns"], "evalue"]
    toy.write("chance.tsv", tsv((q, t, 11, 110, 11, 110, bits, evalue) for q, t, bits, evalue in chance))
    cosines = [("Q0", "M0", 0.9), ("Q0", "M1", 0.1), ("Q1", "M1", 0.5), ("Q1", "M2", 0.5), ("Q2", "M2", 0.2)]
    for relative in ("mouse", "shuffled"):
        toy.write(f"cosines.{relative}.csv", "a,b,cosine\n" + tsv(cosines).replace("\t", ","))
    names = {"query": "a", "target": "b", "score": "cosine"}
    toy.save(
        relatives=toy.study["relatives"] | {"shuffled": {"decoy_of": "mouse"}},
        searches=[
            entry,
            entry | {"path": "chance.tsv", "columns": columns, "setting": "exact", "relative": "shuffled"},
            {"tool": "good", "format": "pairs", "path": "cosines.{relative}.csv", "columns": names},
        ],
        homology=write_scop(folder),
    )
    return toy


@pytest.fixture(scope="session")
def both(once):
    """The output folder of `write_both_tracks`."""

    def make(folder):
        toy = write_both_tracks(folder)
        build(toy.file, toy.out)

    return once("both_tracks", make) / "results"
