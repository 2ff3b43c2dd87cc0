import gzip
import hashlib
import logging
import shutil
import subprocess
import sys
import tarfile

import pytest

from benchmark_assets.errors import BenchmarkError, InputError
from benchmark_assets.formats.text import archives
from benchmark_assets.inputs import downloads, resuming
from benchmark_assets.inputs.downloads import fetch
from benchmark_assets.inputs.scan import find
from benchmark_assets.inputs.sources import named_paths
from benchmark_assets.study.section import Remote
from benchmark_assets_tests.building import Built, build
from benchmark_assets_tests.loopback import serving
from benchmark_assets_tests.reference_files import fasta, packed, residues, tar, write_study

CONTENT = packed(fasta({"P1": residues(300)}))
MEMBERS = {
    "./Eukaryota/a.fasta": ">a\nMK\n",
    "Eukaryota/a_additional.fasta": ">x\nMW\n",
    "Bacteria/b.fasta": ">b\nML\n",
}


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(resuming, "WAITS_S", (0, 0))
    monkeypatch.setattr(resuming, "CHECK_WAITS_S", (0,))
    with serving(monkeypatch) as server:
        yield server


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def assert_refused(remote, folder, message):
    with pytest.raises(InputError, match=message) as refusal:
        fetch(remote, folder / "downloads")
    assert refusal.value.file == remote.url
    assert list(folder.rglob("*")) in ([], [folder / "downloads"])


def test_a_file_is_downloaded_once_and_keeps_its_name(server, tmp_path):
    remote = Remote(url=server.offer("/a%20b.fasta.gz?download=1", CONTENT), sha256=sha256(CONTENT).upper())
    path = fetch(remote, tmp_path)
    assert (path.name, path.read_bytes()) == ("a b.fasta.gz", CONTENT)
    server.requests.clear()
    assert fetch(remote, tmp_path) == path
    assert server.requests == []


def test_a_cached_file_is_neither_hashed_nor_needs_the_download_library(server, tmp_path):
    url = server.offer("/a.gz", CONTENT)
    fetch(Remote(url=url), tmp_path)
    script = (
        "import pathlib, sys; from benchmark_assets.inputs import downloads; downloads.sha256_of = None\n"
        "downloads.fetch(downloads.Remote(url=sys.argv[1]), pathlib.Path(sys.argv[2]))\n"
        "assert 'requests' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, url, tmp_path], check=True)


def test_a_copied_cache_is_reused_and_a_damaged_one_is_replaced(server, tmp_path):
    remote = Remote(url=server.offer("/a.gz", CONTENT))
    fetch(remote, tmp_path / "old")
    shutil.copytree(tmp_path / "old", tmp_path / "new")
    path = fetch(remote, tmp_path / "new")
    assert len(server.downloads) == 1
    path.write_bytes(CONTENT[::-1])
    assert fetch(remote, tmp_path / "new").read_bytes() == CONTENT


@pytest.mark.parametrize("faults", [[503, "cut"], [429], ["cut without length"], [500, 500, "cut", 500, 500]])
def test_passing_faults_are_retried(server, tmp_path, faults):
    server.faults = list(faults)
    assert fetch(Remote(url=server.offer("/a.gz", CONTENT)), tmp_path).read_bytes() == CONTENT
    assert len(server.downloads) == len(faults) + 1


@pytest.mark.parametrize(
    ("faults", "message"),
    [([404], "answers 404"), ([500] * 3, "failed")],
)
def test_a_failed_download_leaves_nothing(server, tmp_path, faults, message):
    server.faults = list(faults)
    assert_refused(Remote(url=server.offer("/a.gz", CONTENT)), tmp_path, message)
    assert len(server.downloads) == len(faults)


def test_a_download_finishes_although_every_connection_drops_after_a_fifth(server, tmp_path):
    content = bytes(range(250)) * 20_000
    server.most_bytes = len(content) // 5
    assert fetch(Remote(url=server.offer("/a.bin", content), sha256=sha256(content)), tmp_path).read_bytes() == content
    assert server.starts == list(range(0, len(content), server.most_bytes))
    assert not list(tmp_path.glob(".*"))


@pytest.fixture
def half_done(server, tmp_path):
    remote = Remote(url=server.offer("/a.gz", CONTENT))
    server.faults = ["cut", 503, 503, 503]
    with pytest.raises(InputError, match=r"so far is kept. Run again"):
        fetch(remote, tmp_path)
    assert not downloads.cached_path(remote, tmp_path).exists()
    server.starts.clear()
    return remote


@pytest.mark.parametrize("resumes", [True, False])
def test_the_next_run_goes_on_where_the_server_can(server, tmp_path, half_done, resumes):
    server.resumes = resumes
    assert fetch(half_done, tmp_path).read_bytes() == CONTENT
    assert server.starts == [len(CONTENT) // 2 * resumes]


@pytest.mark.parametrize("new", [CONTENT[::-1], CONTENT[::-1] * 2, b"short"], ids=["date", "longer", "shorter"])
def test_two_releases_are_never_spliced(server, tmp_path, half_done, new):
    server.offer("/a.gz", new)
    if len(new) == len(CONTENT):
        server.modified = "Tue, 02 Jan 2024 00:00:00 GMT"
    assert fetch(half_done, tmp_path).read_bytes() == new


def test_a_server_that_always_drops_and_cannot_resume_is_given_up(server, tmp_path):
    server.resumes, server.most_bytes = False, 20
    with pytest.raises(InputError, match="cut off"):
        fetch(Remote(url=server.offer("/a.gz", CONTENT)), tmp_path)
    assert len(server.downloads) == 4


@pytest.mark.parametrize(
    ("name", "sent", "published"),
    [
        ("a.fa.gz", CONTENT, CONTENT),
        ("a.fa.gz", gzip.compress(CONTENT), CONTENT),
        ("a.fa", packed(">a\nMK\n"), b">a\nMK\n"),
    ],
    ids=["only called encoded", "compressed again", "compressed on the way"],
)
def test_content_encoding_gives_the_file_as_published(server, tmp_path, name, sent, published):
    server.headers, server.most_bytes = {"Content-Encoding": "gzip"}, 15
    assert fetch(Remote(url=server.offer(f"/{name}", sent)), tmp_path).read_bytes() == published


def test_a_server_need_not_answer_head(server, tmp_path):
    server.answers_head = False
    assert fetch(Remote(url=server.offer("/a.gz", CONTENT)), tmp_path).read_bytes() == CONTENT


def test_a_mistyped_member_costs_no_second_download(server, tmp_path):
    url = server.offer("/a.tar", tar(MEMBERS))
    with pytest.raises(InputError, match=r"did you mean 'Bacteria/b\.fasta'"):
        fetch(Remote(url=url, member="Bacteria/c.fasta"), tmp_path)
    assert fetch(Remote(url=url, member="Bacteria/b.fasta"), tmp_path).read_text() == ">b\nML\n"
    assert len(server.downloads) == 1


def test_a_wrong_checksum_leaves_nothing_and_spares_an_earlier_copy(server, tmp_path):
    url = server.offer("/a.gz", CONTENT)
    assert_refused(Remote(url=url, sha256="0" * 64), tmp_path, f"is {sha256(CONTENT)}, not 0000")
    path = fetch(Remote(url=url), tmp_path)
    server.offer("/a.gz", b"new")
    with pytest.raises(InputError):
        fetch(Remote(url=url, sha256="0" * 64), tmp_path)
    assert path.read_bytes() == CONTENT
    assert fetch(Remote(url=url, sha256=sha256(b"new")), tmp_path).read_bytes() == b"new"


def test_members_are_taken_in_one_pass_and_outlive_their_archive(server, tmp_path, monkeypatch):
    url = server.offer("/qfo.tar.gz", tar(MEMBERS, "gz"))
    passes, read_members = [], archives.read_members
    monkeypatch.setattr(archives, "read_members", lambda *given: passes.append(given) or read_members(*given))
    remotes = [Remote(url=url, member=member) for member in ("Eukaryota/a.fasta", "Bacteria/b.fasta")]
    assert [fetch(remote, tmp_path, remotes).read_text() for remote in remotes] == [">a\nMK\n", ">b\nML\n"]
    assert len(passes) == 1
    assert not list(tmp_path.rglob("*additional*"))
    assert fetch(Remote(url=url, member="Eukaryota/a_additional.fasta"), tmp_path).read_text() == ">x\nMW\n"
    fetch(Remote(url=url), tmp_path).unlink()
    assert fetch(remotes[0], tmp_path).exists()
    assert len(server.downloads) == 1


def test_a_pin_is_of_the_archive_or_of_the_member(server, tmp_path):
    archive = tar(MEMBERS)
    url = server.offer("/a.tar", archive)
    assert_refused(Remote(url=url, member="Bacteria/b.fasta", sha256="1" * 64), tmp_path, "that of Bacteria")
    for pin in (archive, b">b\nML\n"):
        assert fetch(Remote(url=url, member="Bacteria/b.fasta", sha256=sha256(pin)), tmp_path).exists()


@pytest.mark.parametrize(
    ("archive", "member", "message"),
    [
        (tar(MEMBERS | {"../../escaped": "x"}), "Bacteria/b.fasta", "outside its folder"),
        (tar(MEMBERS | {"/escaped": "x"}), "Bacteria/b.fasta", "outside its folder"),
        (tar({"link": {"type": tarfile.SYMTYPE, "linkname": "../x"}}), "link", "outside its folder"),
        (tar({"a/link": {"type": tarfile.LNKTYPE, "linkname": "../x"}}), "a/link", "outside its folder"),
        (tar({"../x": "x"}), "../x", "outside its folder"),
        (tar(MEMBERS)[:1024], "Eukaryota/a.fasta", "not a whole tar"),
        (tar(MEMBERS)[:515], "Eukaryota/a.fasta", "not a whole tar"),
        (tar(MEMBERS, "gz")[:-6], "Eukaryota/a.fasta", "not a whole tar"),
        (CONTENT, "a.fasta", "not a whole tar"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_archive_leaves_nothing(server, tmp_path, archive, member, message):
    assert_refused(Remote(url=server.offer("/a.tar", archive), member=member), tmp_path, message)


def test_expansion_is_limited(server, tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "EXPANSION_ALLOWANCE_BYTES", 1000)
    url = server.offer("/a.tar.bz2", tar({"zeros": bytes(1_000_000)}, "bz2"))
    assert_refused(Remote(url=url, member="zeros"), tmp_path, "expands over")


def test_a_long_download_logs_its_progress(server, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr(resuming, "PROGRESS_INTERVAL_S", -1)
    server.most_bytes = 1000
    with caplog.at_level(logging.INFO):
        fetch(Remote(url=server.offer("/a", bytes(2000))), tmp_path)
    assert "  1.0 KB of 2.0 KB" in caplog.messages


@pytest.fixture
def study(server, tmp_path):
    return write_study(
        tmp_path,
        {},
        queries={"url": server.offer("/human.fasta.gz", CONTENT)},
        relatives={"mouse": {"url": server.offer("/mouse.fasta.gz", CONTENT), "sha256": sha256(CONTENT)}},
        truth_sets={"pfam": {"files": [{"path": {"url": server.offer("/t.tsv", "x" * 2500)}, "format": "table"}]}},
    )


def refresh(study):
    """The recorded checksum of the queries, and what the warning check says."""
    built = build(study, study.parent / "out", "fasta_files")
    return built.rows("fasta_files")[0]["sha256"], [found.detail for found in built.shards("fasta_files")[0].findings]


def test_all_sizes_are_stated_before_anything_is_fetched(server, study, caplog):
    server.faults = [404]
    with caplog.at_level(logging.INFO), pytest.raises(InputError):
        refresh(study)
    assert f"2.5 KB  {server.address}/t.tsv" in caplog.messages[0]
    assert f"{(2500 + 2 * len(CONTENT)) / 1000:.1f} KB\n" in caplog.messages[0]


def test_every_address_is_checked_before_any_is_fetched(server, study):
    del server.files["/t.tsv"], server.files["/mouse.fasta.gz"]
    with pytest.raises(BenchmarkError, match=r"(?s)2 of 3 addresses.*mouse\.fasta\.gz.* 404.*t\.tsv.* 404"):
        refresh(study)
    assert server.starts == []
    server.is_down = True
    with pytest.raises(BenchmarkError, match=r"(?s)3 of 3 addresses.*cannot be reached"):
        refresh(study)


def test_polling_never_uses_the_network(server, study):
    run = Built(study, study.parent / "out").run
    queries = named_paths(run.graph.study)["fasta_files"][0]
    assert list(find(run.graph.study, run.store, queries)) == []
    assert server.requests == []
    refresh(study)
    server.requests.clear()
    assert [found.path.read_bytes() for found in find(run.graph.study, run.store, queries)] == [CONTENT]
    assert server.requests == []


@pytest.mark.parametrize("keeps_size", [True, False])
def test_a_change_of_an_unpinned_source_is_reported(server, study, caplog, keeps_size):
    assert refresh(study) == (sha256(CONTENT), [])
    server.requests.clear()
    assert refresh(study) == (sha256(CONTENT), [])
    assert server.requests == [("HEAD", "/human.fasta.gz")]

    new = CONTENT[::-1] if keeps_size else b"shorter"
    server.offer("/human.fasta.gz", new)
    if keeps_size:
        server.modified = "Tue, 02 Jan 2024 00:00:00 GMT"
    checksum, [warning] = refresh(study)
    assert checksum == sha256(CONTENT)
    assert "human.fasta.gz has changed on the server" in warning
    assert warning in caplog.messages

    shutil.rmtree(study.parent / "out" / "downloads")
    checksum, [warning] = refresh(study)
    assert checksum == sha256(new)
    assert f"was {sha256(CONTENT)}, and is now {sha256(new)}" in warning


def test_a_refresh_needs_no_server_and_asks_a_silent_one_only_later(server, study, monkeypatch):
    refresh(study)
    server.is_down = True
    server.requests.clear()
    assert refresh(study) == refresh(study) == (sha256(CONTENT), [])
    assert len(server.requests) == 1
    server.is_down = False
    server.offer("/human.fasta.gz", b"new")
    monkeypatch.setattr(downloads, "QUIET_AFTER_SILENCE_S", 0)
    assert len(refresh(study)[1]) == 1
