"""A refresh takes over the bulky data of the last site where that still holds, and nowhere else."""

import shutil

import pytest

from benchmark_assets.orchestration.leaderboards import published_leaderboards
from benchmark_assets.report.site import site_files
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.pages import boards
from benchmark_assets_tests.toy import Toy, tsv


def site(toy):
    folder = (toy.out / "report").resolve()
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def made_afresh(toy):
    return site_files([Snapshot.published(toy.out)], is_in_out=True)


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("first"))
    for relative in ("mouse", "yeast"):
        toy.hits(toy.random_hits(relative, seed=1), "slow", relative)
        toy.write(f"hits/rival/{relative}.tsv", tsv(toy.random_hits(relative, seed=2)))
    mine = toy.study["searches"][0]
    toy.save(searches=[mine, mine | {"tool": "rival", "path": "hits/rival/{relative}.tsv"}])
    toy.refresh()
    assert "versus.html" in site(toy)
    return toy


@pytest.fixture
def toy(first_run, tmp_path):
    toy = Toy(tmp_path)
    shutil.copytree(first_run.out, toy.out, symlinks=True)
    shutil.copytree(first_run.folder / "hits", toy.folder / "hits", dirs_exist_ok=True)
    toy.save(**first_run.study)
    return toy


@pytest.fixture
def relatives_read(monkeypatch):
    read, original = [], boards._Scores
    monkeypatch.setattr(boards, "_Scores", lambda snapshot, name: read.append(name) or original(snapshot, name))
    return read


def perfect(toy):
    return [(f"Q{n}", f"M{n}", 11, 110, 11, 110, 50) for n in toy.numbers]


def test_a_changed_file_remakes_its_own_relative_alone(toy, relatives_read):
    before = published_leaderboards(Snapshot.published(toy.out))
    toy.hits(perfect(toy)[2:], "slow")
    toy.refresh()
    assert relatives_read == ["mouse"]
    assert site(toy) == made_afresh(toy)
    assert published_leaderboards(Snapshot.published(toy.out)) != before


@pytest.mark.parametrize("winner", ["fast", "slow"])
def test_every_relatives_curves_follow_a_new_best_setting(toy, winner):
    for setting in ("fast", "slow"):
        toy.hits(perfect(toy) if setting == winner else [("Q0", "M1", 150, 160, 1, 11, 5)], setting)
    toy.refresh()
    assert site(toy) == made_afresh(toy)


def test_what_the_study_says_of_a_search_is_not_taken_over(toy):
    toy.save(searches=[entry | {"version": "2.0"} for entry in toy.study["searches"]], bootstrap={"resamples": 200})
    toy.refresh()
    assert site(toy) == made_afresh(toy)


def test_new_names_of_families_are_not_taken_over(toy):
    for name in ("first", "second"):
        toy.write(
            "families.tsv", tsv([(f"PF{n:05}", f"{name}{n}", "CL1") for n in toy.numbers], ("family", "name", "clan"))
        )
        toy.save(truth_sets={"pfam": toy.study["truth_sets"]["pfam"] | {"families": "families.tsv"}})
        toy.refresh()
    assert site(toy) == made_afresh(toy)


def test_an_edited_file_is_not_taken_over(toy):
    for file in (toy.out / "report" / "data").iterdir():
        file.write_text("edited")
    toy.hits(perfect(toy), "slow")
    toy.refresh()
    assert site(toy) == made_afresh(toy)


def test_a_forced_report_takes_over_nothing(toy, relatives_read):
    toy.refresh().materialize("report", force=True)
    assert relatives_read[-2:] == ["mouse", "yeast"]
