"""Small studies, written from rows."""

import random
import uuid

import pyarrow.parquet as pq
import yaml

from benchmark_assets_tests.building import build

HIT_COLUMNS = ["query", "target", "qstart", "qend", "tstart", "tend", "bits"]
LENGTH = 400


def tsv(rows, header=()):
    return "".join("\t".join(map(str, row)) + "\n" for row in ([header] if header else []) + list(rows))


def fasta(names):
    return "".join(f">{name}\n{'A' * LENGTH}\n" for name in names)


class Toy:
    """Queries Q0 to Q5 and two relatives, mouse (M0 to M5) and yeast (Y0 to Y5), with a domain on each protein."""

    def __init__(self, folder, n_proteins=6):
        self.folder, self.file, self.out = folder, folder / "study.yaml", folder / "results"
        self.numbers = range(n_proteins)
        self.study = {
            "name": "toy",
            "queries": "queries.fasta",
            "relatives": {"mouse": {"proteome": "mouse.fasta", "mya": 84}, "yeast": {"proteome": "yeast.fasta"}},
            "truth_sets": {"pfam": {"files": [{"path": "pfam.tsv", "format": "table"}]}},
            "identity": "identity.{relative}.tsv",
            "searches": [
                {"tool": "mine", "format": "blast", "path": "hits/{setting}.{relative}.tsv*", "columns": HIT_COLUMNS}
            ],
        }
        for name, letter in (("queries", "Q"), ("mouse", "M"), ("yeast", "Y")):
            self.write(f"{name}.fasta", fasta(f"{letter}{n}" for n in self.numbers))
        self.annotate([(f"{letter}{n}", f"PF{n:05}", 11, 110) for letter in "QMY" for n in self.numbers])
        for relative in ("mouse", "yeast"):
            self.identities(relative, [("Q0", "PF00000", 11, 110, 55)])
            self.hits(self.random_hits(relative), relative=relative)
        self.save()

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def save(self, **keys):
        self.study |= keys
        return self.write("study.yaml", yaml.safe_dump(self.study, sort_keys=False))

    def refresh(self, *assets, **run_options):
        return build(self.file, self.out, *assets, run_id=uuid.uuid4().hex, **run_options)

    def results(self):
        """The published scores."""
        return pq.read_table(self.out / "results.parquet")

    def searches(self):
        """The (setting, relative) pairs that have published scores."""
        return {(row["setting"], row["relative"]) for row in self.results().to_pylist()}

    def annotate(self, rows, name="pfam"):
        self.write(f"{name}.tsv", tsv(rows, ("protein", "family", "start", "end")))

    def identities(self, relative, rows):
        self.write(f"identity.{relative}.tsv", tsv(rows, ("protein", "family", "start", "end", "identity")))

    def hits(self, rows, setting="fast", relative="mouse"):
        return self.write(f"hits/{setting}.{relative}.tsv", tsv(rows))

    def random_hits(self, relative="mouse", seed=0):
        draw, letter = random.Random(f"{relative}{seed}"), relative[0].upper()
        return [
            (f"Q{n}", f"{letter}{target}", draw.randint(1, 60), draw.randint(70, 200), 5, 120, draw.randint(10, 90))
            for n in self.numbers
            for target in (n, n, n, draw.choice(self.numbers))
        ]
