"""Small inputs of the cluster track, and the command that scores them."""

import io
import json
import tarfile

from typer.testing import CliRunner

from benchmark_assets.cli import app

TRUTH = "cluster_id contig start end class"
PREDICTIONS = "region_id contig start end p_bgc"


def command(*arguments):
    """What the command prints. A refusal is raised."""
    outcome = CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)
    assert outcome.exit_code == 0, outcome.output
    return outcome.output


def scored(folder, predictions, truth, *flags):
    output = folder / "benchmark.json"
    command("clusters", "--predictions", predictions, "--ground-truth", truth, "--output", output, *flags)
    return json.loads(output.read_text())


def write(file, *rows):
    """A TSV file from rows whose cells are separated by spaces."""
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(row.replace(" ", "\t") + "\n" for row in rows))
    return file


def write_tar(file, members):
    with tarfile.open(file, "w:gz") as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text.encode())
            archive.addfile(member, io.BytesIO(text.encode()))
    return file


def mibig_entry(accession, *loci, status="active", classes=("PKS",)):
    """In the layout of release 4.0. A locus is (contig, from, to)."""
    return json.dumps(
        {
            "accession": accession,
            "status": status,
            "loci": [{"accession": contig, "location": {"from": first, "to": last}} for contig, first, last in loci],
            "biosynthesis": {"classes": [{"class": name} for name in classes]},
        }
    )
