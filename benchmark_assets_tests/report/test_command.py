"""`report --to` shares its folder with the user's files."""

import json

import pytest

from benchmark_assets.cli.report_command import report
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.report import folder
from benchmark_assets.report.folder import RECORD, write_site
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import PRIVATE
from benchmark_assets_tests.commands import command
from benchmark_assets_tests.report.browsing import visit
from benchmark_assets_tests.store.format_1.test_opening import extracted

OLD = {"index.html": b"old", "data/a.js": b"a"}
NEW = {"index.html": b"new", "data/b.js": b"b"}


def contents(site):
    files = (path for path in site.rglob("*") if path.is_file() and path.name != RECORD)
    return {str(path.relative_to(site)): path.read_bytes() for path in files}


def test_the_command_writes_the_site_that_run_does(demo, tmp_path):
    done = command("report", demo.out, demo.out / ".." / "results", "--to", tmp_path)
    assert done.stdout == f"Report: {tmp_path / 'index.html'}\n"
    own, written = contents((demo.out / "report").resolve()), contents(tmp_path)
    assert written.keys() == own.keys()


def test_results_of_format_1_open_on_raw_calls(page, tmp_path):
    report([extracted(tmp_path) / "results"], tmp_path / "site")
    visit(page, tmp_path / "site")
    assert page.locator("[name=calls] option").all_inner_texts() == ["Raw", "Dedup"]
    assert page.input_value("[name=calls]") == "raw"
    assert page.locator("[data-metric=fmax_dedup]").count() > 0
    visit(page, tmp_path / "site", "methods.html")
    assert "was run by an earlier release" in page.inner_text("main")


def test_a_new_site_replaces_the_old_one_and_nothing_else(tmp_path):
    write_site(OLD, tmp_path)
    theirs = {"notes.txt": b"mine", "data/c.js": b"mine"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW | theirs


@pytest.mark.parametrize("name", ["index.html", "data/b.js", RECORD])
def test_a_file_that_was_edited_or_is_in_the_way_stops_everything(tmp_path, name):
    write_site(OLD, tmp_path)
    (tmp_path / name).write_bytes(b"mine")
    before = contents(tmp_path)
    with pytest.raises(BenchmarkError, match=f"already has {name}, which this command did not write"):
        write_site(NEW, tmp_path)
    assert contents(tmp_path) == before
    assert (tmp_path / name).read_bytes() == b"mine"


def test_an_edited_file_that_is_no_longer_needed_stays_and_is_named_until_it_goes(demo, tmp_path, capsys):
    write_site(OLD | {"dropped.html": b"old"}, tmp_path)
    (tmp_path / "dropped.html").write_bytes(b"mine")
    report([demo.out], tmp_path)
    assert f"{tmp_path / 'dropped.html'} is no longer part of the site" in capsys.readouterr().err
    assert write_site(NEW, tmp_path) == ["dropped.html"]
    assert contents(tmp_path) == NEW | {"dropped.html": b"mine"}
    (tmp_path / "dropped.html").unlink()
    assert write_site(NEW, tmp_path) == []


def test_nothing_outside_the_folder_is_touched(tmp_path):
    site, outside = tmp_path / "site", tmp_path / "outside.txt"
    outside.write_bytes(b"old")
    site.mkdir()
    (site / RECORD).write_text(json.dumps({"../outside.txt": [sha256_of(outside)]}))
    write_site(OLD, site)
    (site / "index.html").unlink()
    (site / "index.html").symlink_to(outside)
    with pytest.raises(BenchmarkError, match="did not write"):
        write_site(NEW, site)
    assert outside.read_bytes() == b"old"


def test_a_call_that_was_stopped_can_be_repeated(tmp_path, monkeypatch):
    def stop_at_data(path, data, write=folder.write_atomically):
        if path.name == "b.js":
            raise KeyboardInterrupt
        write(path, data)

    write_site(OLD, tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(folder, "write_atomically", stop_at_data)
        write_site(NEW, tmp_path)
    write_site(NEW, tmp_path)
    assert contents(tmp_path) == NEW


def test_a_studys_own_report_is_not_written_into(tmp_path):
    (generation := tmp_path / PRIVATE / "current").mkdir(parents=True)
    (tmp_path / "report").symlink_to(generation)
    with pytest.raises(BenchmarkError, match="belongs to a study's results"):
        write_site(NEW, tmp_path / "report")
    assert not contents(generation)
