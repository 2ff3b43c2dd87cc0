import gzip
import re
from urllib.parse import urlsplit

import pytest
import typer
from typer.testing import CliRunner

from benchmark_assets.cli.init_command import init
from benchmark_assets.errors import UsageError
from benchmark_assets.inputs.downloads import fetch
from benchmark_assets.inputs.sources import remotes
from benchmark_assets.study.file import load_study
from benchmark_assets_tests import reference_files as files
from benchmark_assets_tests.building import build
from benchmark_assets_tests.loopback import serving

DOMAIN = files.residues(60)
EUKARYOTA = "/pub/databases/uniprot/current_release/knowledgebase/reference_proteomes/Eukaryota"
PFAM = "/pub/databases/Pfam"
CLANS = files.packed("PF00001\tCL0001\tA_clan\tA_family\tA simulated family\n")


def run_init(*arguments):
    app = typer.Typer()
    app.command()(init)
    return CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


def protein(taxon):
    """A simulated protein, with the shared domain at 11-70."""
    return f"P{taxon}", files.residues(10, taxon) + DOMAIN + files.residues(30, taxon + "end")


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        yield server


def local_study(folder, template, server):
    run_init(folder, "--template", template)
    file = folder / "study.yaml"
    # The simulated files cannot have the real ones' checksums.
    unpinned = re.sub(r"sha256: (\*pin,|&pin \w+)", "", file.read_text())
    file.write_text(re.sub(r"https://[^/]+", server.address, unpinned))
    assert all(remote.url.startswith(server.address) for remote in remotes(load_study(file)))
    return file


def fmax(built):
    rows = built.rows("results")
    return {(r["truth_set"], r["relative"], r["stratum_axis"]): r["value"] for r in rows if r["metric"] == "fmax"}


def test_the_blank_study_is_valid_with_its_comments_switched_on(tmp_path):
    assert "put your paths" in run_init(tmp_path / "new" / "study").output
    file = tmp_path / "new" / "study" / "study.yaml"
    assert load_study(file).clusters is None
    file.write_text(re.sub(r"(?m)^( *)# (?= *(- \{|[a-z_]+:))", r"\1", file.read_text()))
    study = load_study(file)
    assert all([study.clusters, study.plddt, study.identity, study.compute.tasks, study.truth_sets["swissprot"]])


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "study.yaml").write_text("mine")
    for folder in (tmp_path, tmp_path / "study.yaml"):
        with pytest.raises(UsageError, match="File exists"):
            run_init(folder)
    assert (tmp_path / "study.yaml").read_text() == "mine"


@pytest.mark.parametrize(("template", "size"), [("scop40", "2.3 MB"), ("qfo", "25 MB"), ("qfo-full", "32 GB")])
def test_size_and_time_are_stated(tmp_path, template, size):
    output = run_init(tmp_path, "--template", template).output
    assert size in output
    assert "on two cores" in output
    assert [path.name for path in tmp_path.iterdir()] == ["study.yaml"]


def test_scop40_is_pinned_to_the_real_files(tmp_path, server, shared):
    file, real = local_study(tmp_path, "scop40", server), shared / "scop40"
    contents = [gzip.decompress((real / "scop40.fa.gz").read_bytes()), (real / "scop_lookup.tsv").read_bytes()]
    for remote, content in zip(remotes(load_study(file)), contents, strict=True):
        server.offer(urlsplit(remote.url).path, content)
        assert remote.sha256
        assert fetch(remote, tmp_path / "downloads").read_bytes() == content


def test_qfo_runs_from_downloads_to_results(tmp_path, server):
    for proteome, taxon in {"UP000005640": "9606", "UP000000589": "10090", "UP000002311": "559292"}.items():
        name, sequence = protein(taxon)
        fasta = files.fasta({name: sequence, f"U{taxon}": files.residues(50, 1)})
        server.offer(f"{EUKARYOTA}/{proteome}/{proteome}_{taxon}.fasta.gz", files.packed(fasta))
        regions = files.pfam_proteome([(name, "PF00001", 11, 70)])
        server.offer(f"{PFAM}/releases/Pfam37.0/proteomes/{taxon}.tsv.gz", files.packed(regions))
    server.offer(f"{PFAM}/releases/Pfam37.0/Pfam-A.clans.tsv.gz", CLANS)
    built = build(local_study(tmp_path, "qfo", server), tmp_path / "out", "results")
    assert fmax(built)["pfam", "mouse", "all"] == fmax(built)["pfam", "yeast", "all"] == 1
    assert sorted(server.downloads) == sorted(server.files)


def test_qfo_full_runs_from_downloads_to_results(tmp_path, server):
    file = local_study(tmp_path, "qfo-full", server)
    study = load_study(file)
    assert len(study.relatives) == 15
    archive, proteins = {}, {}
    for remote in remotes(study, "fasta_files"):
        name, proteins[name] = protein(re.fullmatch(r"(?:Eukaryota|Bacteria)/UP\d{9}_(\d+)\.fasta", remote.member)[1])
        archive[remote.member] = files.fasta({name: proteins[name]})
        archive[remote.member.replace(".fasta", "_additional.fasta")] = files.fasta({f"{name}-2": "MK"})
    regions = "".join(files.pfam_region(name, "PF00001", 11, 70, files.md5(s)) for name, s in proteins.items())
    entries = "".join(files.swissprot_entry(name, s, ["DOMAIN          11..70"]) for name, s in proteins.items())
    models = {f"AF-P9606-F1-model_v6{suffix}": files.model([80] * 100, suffix) for suffix in (".cif.gz", ".pdb.gz")}
    contents = {
        "QfO_release_2020_04_with_updated_UP000008143.tar.gz": files.tar(archive, "gz"),
        "Pfam-A.regions.tsv.gz": files.packed(files.REGIONS_HEADER + regions),
        "Pfam-N.gz": files.packed(files.stockholm("PF00001.3", [f"{name}.1/11-70" for name in proteins])),
        "Pfam-A.clans.tsv.gz": CLANS,
        "uniprot_sprot-only2026_01.tar.gz": files.tar({"uniprot_sprot.dat.gz": files.packed(entries)}, "gz"),
        "UP000005640_9606_HUMAN_v6.tar": files.tar(models),
    }
    for remote in remotes(study):
        server.offer(urlsplit(remote.url).path, contents[remote.url.rpartition("/")[2]])
    built = build(file, tmp_path / "out", "sequences")
    assert len(built.rows("sequences")) == 16

    # Two relatives show the rest as well as fifteen would.
    file.write_text(re.sub(r"(?m)^  (?!mouse|ecoli)\w+: \{proteome.*\n", "", file.read_text()))
    scores = fmax(build(file, tmp_path / "out", "results"))
    for truth_set in ("pfam", "pfam_n", "swissprot"):
        assert scores[truth_set, "mouse", "plddt"] == scores[truth_set, "ecoli", "all"] == 1
    assert sorted(server.downloads) == sorted(server.files)
