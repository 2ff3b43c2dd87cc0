"""A small study for programs to search."""

import json
from random import Random

import pytest

from benchmark_assets.demo import evolution
from benchmark_assets.demo.domains import write_models


@pytest.fixture
def study(tmp_path):
    """Three simulated queries of one domain each, and a relative with their homologues."""
    random, folder = Random(1), tmp_path / "a 'study' é"
    folder.mkdir()
    families = evolution.simulate_families(random)[4:7]
    truth = "protein,family,start,end\n"
    for side, prefix in (("queries", "Q"), ("mouse", "gi|1|T")):
        domains = {f"{prefix}{n}": evolution.diverged(random, family, 0.1) for n, family in enumerate(families)}
        (folder / f"{side}.fa").write_text("".join(f">{name}\n{d.sequence}\n" for name, d in domains.items()))
        truth += "".join(f"{name},{d.family},1,{len(d.sites)}\n" for name, d in domains.items())
    (folder / "truth.csv").write_text(truth)
    write_models(folder / "models.hmm", random, families)

    def write(*searches, **more):
        sections = {"name": "s", "queries": "queries.fa", "relatives": {"mouse": "mouse.fa"}, "searches": searches}
        truth_sets = {"truth": {"files": {"path": "truth.csv", "format": "table"}}}
        (folder / "study.yaml").write_text(json.dumps({**sections, "truth_sets": truth_sets, **more}))
        return folder / "study.yaml"

    write.folder, write.out = folder, folder / "out"
    return write
