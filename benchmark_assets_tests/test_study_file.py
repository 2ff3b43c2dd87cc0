import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import UsageError
from benchmark_assets.study import file as study_file
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.building import build
from benchmark_assets_tests.damage import damaged
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy, fasta, tsv

STUDY = """\
name: chr6
queries: human.fasta
relatives:
  NO: {proteome: z.fasta, mya: 435.13}
truth_sets:
  pfam:
    release: 38.20
    files: [{path: pfam.tsv, format: table}]
searches:
  - tool: mine
    format: table
    setting: 7.50
    path: "hits/{relative}.tsv"
    zero_based: true
    chunks: 3
compute:
  tasks: [{match: 'search', tool: mine, stage: search}]
clusters:
  truth: {path: mibig.tar.gz}
  scopes: {1: contigs.txt}
  predictions: [{tool: gecco, path: g.tsv, scopes: 1}]
schedule: 0 3 * * *
"""


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    file = tmp_path_factory.mktemp("study") / "it's a stüdy.YML"

    def load(text):
        file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_study(file)

    return load


def test_names_stay_text_and_numbers_are_numbers(load):
    study = load(STUDY)
    (search,) = study.searches
    assert (search.setting, study.truth_sets["pfam"].release, list(study.clusters.scopes)) == ("7.50", "38.20", ["1"])
    assert (study.relatives["NO"].mya, search.chunks, search.zero_based) == (435.13, 3, True)


@pytest.mark.parametrize(
    "text",
    [
        STUDY.replace("\n", "\r\n"),
        "\ufeff---\n" + STUDY.replace("\n", "  # a remark\n\n"),
        STUDY.encode("utf-16"),
        STUDY.replace("true", "Yes").replace("chunks: 3", "chunks: 3.0").replace("435.13", "'435.13'"),
        STUDY + "plddt:\nbootstrap: ~\n",
        STUDY.replace("tool: mine\n    format: table", "<<: [{tool: mine, chunks: 9}, {tool: other, format: table}]"),
    ],
    ids=["windows", "marks and remarks", "utf-16", "spellings", "empty keys", "merged"],
)
def test_ways_to_write_the_same_study(load, text):
    assert load(text) == load(STUDY)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("zero_based", "zerobased", r"line 14 \(searches.0.zerobased\): unknown key .*did you mean 'zero_based'"),
        ("relatives:", "taxa:", r"line 3 \(taxa\): unknown key 'taxa' \(the keys here are name, queries"),
        ("name: chr6\n", "", r"\(name\): this key is required"),
        ("chunks: 3", "chunks: three", r"line 15 \(searches.0.chunks\): .*integer, not 'three'"),
        ("435.13", "-1", r"line 4 \(relatives.NO.mya\)"),
        ("    format: table", "    format: tsv", r"line 11 .*'blast', 'table'.*not 'tsv'"),
        ("chunks: 3", "tool: again", "line 15: the key 'tool' is given twice"),
        ("chunks: 3", "relative: NO", "either as keys or in `path`"),
        ('{relative}.tsv"', 'a.tsv"\n    relative: N0', "'N0' is not among the relatives"),
        ("format: table\n", "format: phmmer\n    lower_is_better: true\n", "known direction"),
        ("chunks: 3", "run: phmmer", "line 10 .*either `path`"),
        ("chunks: 3", "columns: [query]", "a list for format blast"),
        ("release: 38.20", "kind: features", "`kind: features` and `reachable_via` go together"),
        ("queries: human.fasta\n", "", "`queries` is missing"),
        ("scopes: 1", "scopes: 2", "'2' is not among the scopes"),
        ("'search'", "'search ('", "not a regular expression"),
        ("'search'", "'a{99999999999999999999}'", "not a regular expression"),
        (", stage: search", "", "needs a `stage` key"),
        ("0 3 * * *", "daily", "line 22 .*five fields"),
        ("human.fasta", "{url: 'file:///human.fasta'}", r"line 2 .*url"),
        ("human.fasta", '"human\\0.fasta"', "line 2: .*control character"),
        ('"hits/{relative}.tsv"', "*.tsv", "line 13: not valid YAML.*put quotes around a path"),
        ("    chunks", "\tchunks", "line 15: not valid YAML.*Indent with spaces"),
        ("chr6", "[" * 20 + "]" * 20, "line 1: nested more than 20 levels"),
        ("chr6", "[" * 100_000, "line 1: .*nest"),
        ("chr6", "&loop [*loop]", "Use fewer YAML aliases"),
        (STUDY, "", "expected keys such as `name:`"),
    ],
    ids=lambda text: text[:20],
)
def test_refusals_name_the_line_and_the_key(load, old, new, message):
    with pytest.raises(UsageError, match=f"stüdy.YML.*{message}"):
        load(STUDY.replace(old, new))


def test_a_file_that_is_missing_huge_or_not_text(load, tmp_path):
    with pytest.raises(UsageError, match=r"nowhere\.yaml: No such file"):
        load_study(tmp_path / "nowhere.yaml")
    with pytest.raises(UsageError, match="10,000,000 bytes at most"):
        load(STUDY + "#" * study_file.MAX_BYTES)
    with pytest.raises(UsageError, match="Save it as UTF-8"):
        load(STUDY.replace("chr6", "café").encode("latin-1"))


def test_aliases_cannot_expand_without_end(load, monkeypatch):
    monkeypatch.setattr(study_file, "MAX_VALUES", 5000)
    levels = "".join(f"k{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
    with pytest.raises(UsageError, match="expands to over 5,000 values"):
        load(f"k0: &a0 x\n{levels}")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"queries": "querys.fasta"},
            r"\(queries\): there is no file at 'querys.fasta' \(did you mean 'queries.fasta'",
        ),
        ({"queries": "hits"}, "there is a folder"),
        ({"queries": "{relative}.fasta"}, "{relative} has no meaning"),
        ({"identity": "identity.mouse.tsv"}, "which relative is it of"),
    ],
)
def test_paths_that_lead_nowhere(tmp_path, keys, message):
    toy = Toy(tmp_path)
    with pytest.raises(UsageError, match=message):
        build(toy.save(**keys), toy.out, "identity")


def test_odd_names_reach_the_results_as_written(tmp_path):
    toy = Toy(tmp_path / 'it\'s "é" [1]')
    tool, relative, family = 'o\'tool "x"; --', "d'émo", "it's"
    toy.write("queries.fasta", fasta(["NA"]))
    toy.write("mouse.fasta", fasta(["1"]))
    toy.annotate([("NA", family, 11, 110), ("1", family, 11, 110)])
    toy.write(f"out put/7.50.{relative}.tsv", tsv([("NA", "1", 11, 110, 11, 110, 50)]))
    search = {"tool": tool, "format": "blast", "path": "out put/{setting}.{relative}.tsv", "columns": HIT_COLUMNS}
    built = build(toy.save(relatives={relative: "mouse.fasta"}, searches=[search], identity=None), toy.out, "results")
    assert [(hit["query"], hit["target"]) for hit in built.rows("hits")] == [("NA", "1")]
    scores = [row for row in built.rows("results") if row["metric"] == "fmax"]
    assert {(r["tool"], r["setting"], r["relative"], r["value"]) for r in scores} == {(tool, "7.50", relative, 1)}


VALUES = st.recursive(
    st.none() | st.sampled_from(["", "x", "1", "-1", "1e999", "phmmer", "* * * * *", "*/0 1-2 L 1 7#9"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["url", "run", "path", ""]), inner),
    max_leaves=4,
)


@st.composite
def with_a_value_replaced(draw):
    study = parent = yaml.load(STUDY, yaml.CBaseLoader)
    while True:
        key = draw(st.sampled_from(list(parent) if isinstance(parent, dict) else range(len(parent))))
        if isinstance(parent[key], str) or draw(st.booleans()):
            parent[key] = draw(VALUES)
            return yaml.dump(study, Dumper=yaml.CSafeDumper)
        parent = parent[key]


@settings(max_examples=300)
@given(damaged(STUDY) | with_a_value_replaced())
def test_any_text_gives_a_study_or_a_refusal(load, text):
    try:
        assert load(text).name
    except UsageError as refusal:
        assert "stüdy.YML" in str(refusal)
