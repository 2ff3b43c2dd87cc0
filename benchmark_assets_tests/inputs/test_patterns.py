import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.errors import UsageError
from benchmark_assets.inputs.patterns import Pattern

RELATIVES = ("rat", "rat_2", "mouse", "sp1", "E. coli (K-12)")


def matches(folder, text, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).touch()
    return {name: tuple(found.values()) for name, found in Pattern(text, folder, RELATIVES).matches().items()}


# A pattern, and files with what it captures from each, or None where it does not match.
CASES = [
    ("hits/a.tsv", {"hits/a.tsv": (), "hits/b.tsv": None}),
    ("./hits//?.tsv", {"hits/a.tsv": (), "hits/ab.tsv": None}),
    ("hits [v2]/a*.tsv", {"hits v/ab.tsv": ()}),
    ("hits [v2]/a.tsv", {"hits [v2]/a.tsv": (), "hits v/a.tsv": None}),
    ("hits [[]v2]/*.tsv", {"hits [v2]/a.tsv": ()}),
    ("**/a.tsv", {"a.tsv": (), "x/y/a.tsv": ()}),
    ("*", {"a": (), ".hidden": None, "a.part": None, "a.tmp": None, "a~": None}),
    ("{relative}.tsv", {"rat.tsv": ("rat",), "rat_2.tsv": ("rat_2",), "fly.tsv": None}),
    ("{relative}.tsv", {"E. coli (K-12).tsv": ("E. coli (K-12)",)}),
    ("*{relative}*", {"x_rat.m8": ("rat",), "rat_2.m8": ("rat_2",), "strata.m8": None, "rates": None}),
    ("{relative}*", {"sp1.m8": ("sp1",), "sp10.m8": None, "mouse10.m8": ("mouse",)}),
    ("humanvs{relative}hits", {"humanvsrathits": ("rat",)}),
    ("{setting}.{relative}.m8*", {"7.50.rat.m8": ("7.50", "rat"), "it's é.rat.m8.gz": ("it's é", "rat")}),
    ("{setting}/{relative}.tsv", {"a/rat.tsv": ("a", "rat"), "a/b/rat.tsv": None}),
    ("{setting}/{setting}.tsv", {"a/a.tsv": ("a",), "a/b.tsv": None}),
    ("{setting}.*", {"fast.tsv.gz": ("fast",)}),
    ("{setting}.*.tsv", {"s7.001.tsv": ("s7",)}),
    ("{setting}.part*.tsv", {"7.50.part1.tsv": ("7.50",)}),
]


@pytest.mark.parametrize(("text", "files"), CASES)
def test_what_matches(tmp_path, text, files):
    folder = tmp_path / "a [study] 'é'"
    assert matches(folder, text, files) == {name: found for name, found in files.items() if found is not None}


def test_a_final_double_star_reaches_every_depth(tmp_path):
    assert "hits/x/y/a.tsv" in matches(tmp_path, "hits/**", ["hits/x/y/a.tsv"])


def test_absolute_and_home_paths(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    for text in (f"{tmp_path}/{{relative}}.m8", "~/{relative}.m8"):
        assert matches(tmp_path, text, ["rat.m8"]) == {f"{tmp_path}/rat.m8": ("rat",)}


@pytest.mark.parametrize(("text", "name"), [("{setting}.*.tsv", "7.50.part1.tsv"), ("{setting}*.tsv", "fast.tsv")])
def test_a_setting_is_never_cut_short_silently(tmp_path, text, name):
    with pytest.raises(UsageError, match=r"could be '[7f]' or '(7\.50|fast)'"):
        matches(tmp_path, text, [name])


def test_the_hint_names_the_first_part_that_is_missing(tmp_path):
    (tmp_path / "hits").mkdir()
    assert Pattern("hist/{relative}.tsv", tmp_path).hint() == " (did you mean 'hits'?)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("patterns")
    matches(folder, "*", ["a/rat.a", "a.rat"])
    return folder


PARTS = ["{relative}", "{setting}", "*", "**", "?", "[", "]", "!", "-", "a/", "a", ".a", "\\", "(", "{", "a" * 300]


@given(st.lists(st.sampled_from(PARTS), min_size=1, max_size=6).map("".join))
def test_any_pattern_gives_files_that_exist_or_a_refusal(folder, text):
    pattern = Pattern(text, folder, RELATIVES)
    try:
        found = pattern.matches()
    except UsageError as refusal:
        assert "could be" in str(refusal)
    else:
        assert all((folder / name).exists() for name in found)
        assert pattern.hint().startswith(" (did you mean") or not pattern.hint()
