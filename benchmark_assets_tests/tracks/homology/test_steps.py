"""The track's tables, from files to published rows."""

import csv
from collections import Counter

import pytest

from benchmark_assets.errors import CheckError, InputError, UsageError
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.file import load_study
from benchmark_assets.tracks.homology import scoring
from benchmark_assets.tracks.homology.classes import read_classes, rewritings
from benchmark_assets.tracks.proteins.reference.sequences import shuffled
from benchmark_assets_tests.building import build
from benchmark_assets_tests.report.browsing import published
from benchmark_assets_tests.toy import tsv
from benchmark_assets_tests.tracks.homology import literal
from benchmark_assets_tests.tracks.homology.conftest import CLASSES, scop_rows

NUMBER = ("tool", "setting", "relative", "truth_set", "level", "stratum_bin", "metric")
FIRST_FP = "sensitivity_to_first_fp"


def small_study(folder, section="classes: classes.tsv", **files):
    files = {
        "classes.tsv": "d1a__ a.1.1.1\nd2a__ a.1.1.1\nd3a__ b.1.1.1\n",
        "pairs.tsv": "query\ttarget\tscore\nd1a__\td2a__\t1\n",
    } | {name.replace("_", "."): text for name, text in files.items()}
    files["study.yaml"] = f"name: s\nhomology: {{{section}, searches: [{{tool: t, format: pairs, path: pairs.tsv}}]}}"
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder / "study.yaml"


@pytest.mark.parametrize(
    ("study", "expected"),
    [
        ("scop40/study.yaml", "scop40/expected.tsv"),
        ("proteins/study_diagnosis.yaml", "proteins/expected/study_diagnosis.homology.tsv"),
    ],
)
def test_real_data_gives_the_expected_values(shared, real_study, study, expected):
    with (shared / expected).open() as stream:
        rows = list(csv.DictReader(stream, delimiter="\t"))
    wanted = {
        tuple(row[name] or None for name in NUMBER): float(row["value"]) if row["value"] else None for row in rows
    }
    found = {tuple(row[name] for name in NUMBER): row["value"] for row in published(real_study(study), "homology")}
    assert found == pytest.approx(wanted, abs=1e-9)


def test_either_direction_and_any_form_of_names_give_the_same_scores(both):
    good, evalues = (published(both, "homology", tool=tool, relative=None) for tool in ("good", "evalues"))
    assert [row | {"tool": "good"} for row in evalues] == good
    nothing_asked = [row for row in good if row["stratum_bin"] == "g" and row["metric"].startswith("sensitivity")]
    assert {(row["value"], row["note"]) for row in nothing_asked} == {
        (None, "no query is asked"),
        (None, "no pair is possible"),
    }


def test_rankings_take_the_best_setting_and_mark_ties(both):
    rows = published(both, "homology_rankings", level="superfamily", stratum_bin="all")
    assert [(row["tool"], row["best_setting"], row["rank"], row["is_distinguishable"]) for row in rows] == [
        ("evalues", "default", 1, False),
        ("good", "default", 1, False),
        ("poor <b>'s", "b", 3, True),
    ]
    assert not published(both, "homology_rankings", stratum_bin="g")


def test_the_curves_hold_the_metrics(both):
    snapshot, search = Snapshot.published(both), {"tool": "good", "relative": None, "level": "fold"}
    scores = {row["metric"]: row["value"] for row in published(both, "homology", **search, stratum_bin="all")}
    points = snapshot.rows("homology_curves", **search, stratum_bin="all")
    curve = {row["errors_per_query"]: row["sensitivity"] for row in points}
    assert [curve[rate] for rate in (0.1, 1, 10)] == [scores[f"sensitivity_at_{rate}_epq"] for rate in (0.1, 1, 10)]
    by_query = [row["sensitivity"] for row in snapshot.rows("query_sensitivities", **search)]
    assert by_query == sorted(by_query, reverse=True)
    assert (len(by_query), sum(by_query) / len(by_query)) == pytest.approx((scores["n_queries"], scores[FIRST_FP]))


def test_evalues_are_set_against_the_pairs_of_different_folds(both):
    false = [10 ** (1 - s) for q, t, s in scop_rows(2) if literal.scop_verdict(CLASSES, "fold", q, t) is False]
    rows = Snapshot.published(both).rows("scop_evalues")
    assert {(row["tool"], row["evalue"]): row["pairs_per_query"] for row in rows} == pytest.approx(
        {("evalues", x): sum(evalue <= x for evalue in false) / len(CLASSES) for x in (0.001, 0.01, 0.1, 1, 10)}
    )


def test_a_search_of_other_domains_is_refused_and_the_rest_is_published(both):
    (shard,) = (s for s in Snapshot.published(both).manifest("scop_pairs").shards if s.status != "done")
    assert (shard.labels["tool"], shard.status) == ("foreign", "refused")
    assert "foreign.tsv, line 2" in shard.reason
    assert not published(both, "homology", tool="foreign")


def test_a_tool_without_positions_is_scored_on_pairs_alone(both):
    (score,) = published(both, "homology", tool="good", relative="mouse", metric=FIRST_FP)
    # Q0 and Q2 succeed. Q1's true pair only ties with a false one, and the other three queries have no hit.
    assert score["value"] == pytest.approx(2 / 6)
    assert not published(both, "results", tool="good")
    assert {row["reason"] for row in published(both, "coverage", tool="good", relative="mouse")} == {
        "it has no positions"
    }


def test_a_decoys_pairs_are_counted_at_the_real_cutoff_and_at_evalues(both):
    rows = published(both, "decoys", tool="mine", setting="exact", relative="shuffled")
    assert [(row["truth_set"], row["cutoff"], round(row["pairs_per_query"] * 6)) for row in rows] == [
        ("pfam", 20, 2),
        *((None, evalue, count) for evalue, count in ((0.001, 0), (0.01, 1), (0.1, 1), (1, 2), (10, 3))),
    ]
    assert [bool(row["note"]) for row in rows] == [False] * 5 + [True]
    (without_fmax,) = published(both, "decoys", tool="good")
    assert (without_fmax["pairs_per_query"], without_fmax["note"]) == (None, "no cutoff: it has no Fmax on mouse")
    for table in ("results", "rankings", "coverage", "homology", "homology_rankings"):
        assert not published(both, table, relative="shuffled")


def test_a_decoy_keeps_names_and_residues_but_not_their_order(toy):
    sequence = "ACDEFGHIKLMNPQRSTVWY" * 20
    toy.write("mouse.fasta", "".join(f">M{n}\n{sequence}\n" for n in toy.numbers))
    own = {"decoy_of": "mouse", "proteome": "mouse.fasta"}
    toy.save(relatives=toy.study["relatives"] | {"shuffled": {"decoy_of": "mouse"}, "own": own})

    rows = {(row["relative"], row["protein"]): row["sequence"] for row in toy.refresh("proteins").rows("proteins")}

    assert rows["own", "M0"] == sequence != rows["shuffled", "M0"] == shuffled(sequence)
    assert Counter(rows["shuffled", "M0"]) == Counter(sequence)


def test_a_batch_of_settings_scores_each_as_it_would_alone(toy):
    for n in range(10):
        toy.hits(
            [(f"Q{q}", f"M{q}", 11, 110, 11, 110, 50) for q in range(n % 7)] or [("Q0", "Q0", 1, 9, 1, 9, 1)], f"s{n}"
        )
    built = toy.refresh("homology")
    assert any(shard.n_sharing > 1 for shard in built.shards("hits"))
    found = {row["setting"]: row["value"] for row in built.rows("homology") if row["metric"] == FIRST_FP}
    assert [found[f"s{n}"] for n in range(10)] == pytest.approx([n % 7 / 6 for n in range(10)])


def test_a_sensitivity_that_is_not_the_mean_of_its_queries_fails_its_check(tmp_path, monkeypatch):
    by_query = scoring._by_query
    monkeypatch.setattr(scoring, "_by_query", lambda *given: by_query(*given).slice(1))
    with pytest.raises(CheckError, match="sensitivity_is_mean_of_queries"):
        build(small_study(tmp_path), tmp_path / "out", "homology")


def test_unknown_rows_and_records_are_dropped_with_a_warning(tmp_path):
    pairs = tsv([("d1a__", "d2a__", 2), ("d2a__", "d1a__", 2), ("d1a__", "d9a__", 3)], ("query", "target", "score"))
    section = "classes: classes.tsv, domains: d.fa"
    study = small_study(tmp_path, section, d_fa=">d1a__/a.1.1.1\nMKV\n>d9a__\nMKL\n", pairs_tsv=pairs)
    built = build(study, tmp_path / "out", "scop_pairs")
    findings = [found for asset in ("scop_domains", "scop_pairs") for found in built.shards(asset)[0].findings]
    assert [(found.check, found.count) for found in findings] == [("sequences_have_classes", 1), ("pairs_fit_study", 1)]
    assert [row["sequence"] for row in built.rows("scop_domains")] == ["MKV", None, None]


def test_classes_come_from_astrals_headers(tmp_path):
    study = small_study(tmp_path, "domains: d.fa", d_fa=">d1dlwa_ a.1.1.1 (A:) Globin\nslfeq\n>d1dy9.1/b.47.1.3\nMK\n")
    rows = build(study, tmp_path / "out", "scop_domains").rows("scop_domains")
    assert [tuple(row.values())[:3] for row in rows] == [("d1dlwa_", "a.1.1.1", "SLFEQ"), ("d1dy9.1", "b.47.1.3", "MK")]


@pytest.mark.parametrize(
    "name", ["d1dlwa_", "d1dlwa_/a.1.1.1", "d1dlwa_.pdb", "d1dlwa_.ent.gz_A", "d1dlwa__A", "d1dlwa_.cif/a.1.1.1 x"]
)
def test_a_name_is_rewritten_until_it_is_a_domain(name):
    assert "d1dlwa_" in rewritings(name)
    assert next(rewritings("d1dy9.1")) == "d1dy9.1"


@pytest.mark.parametrize(
    "text",
    [
        "d1a__\ta.1.1.1\nd2.1\tb.10.1.2",
        "class domain\na.1.1.1 d1a__\nb.10.1.2 d2.1\n",
        "\ufeffdomain;class\r\nd1a__;a.1.1.1\r\nd2.1;b.10.1.2\r\n;\r\n",
        '"","name","class"\n"1","d1a__","a.1.1.1"\n"2","d2.1","b.10.1.2"\n',
        "# SCOPe release 2.08\nd1a__\t1001\tA:\ta.1.1.1\t14982\nd2.1\t1002\tA:,B:\tb.10.1.2\t14983\n",
    ],
)
def test_classes_are_read_as_people_save_them(tmp_path, text):
    (tmp_path / "classes").write_text(text)
    rows = read_classes(tmp_path / "classes")
    assert [(row.domain, row.scop_class) for row in rows] == [("d1a__", "a.1.1.1"), ("d2.1", "b.10.1.2")]


@pytest.mark.parametrize(
    ("section", "files", "message"),
    [
        ("classes: classes.tsv", {"classes_tsv": "d1 a.1.1\nd2 a.1.1.1\n"}, "line 1: 'd1 a.1.1' is not a name and a"),
        ("classes: classes.tsv", {"classes_tsv": "d1 a.1.1.1\nd2\n"}, "line 2: 'd2' is not a name and a class"),
        ("classes: classes.tsv", {"classes_tsv": "d1 a.1.1.1\nd1 a.1.1.2\n"}, "line 2: d1 has the class a.1.1.2"),
        ("classes: classes.tsv", {"classes_tsv": "name\tclass\n"}, "it gives no domain a class"),
        ("domains: d.fa", {"d_fa": ">d1 globin\nMK\n"}, "line 1: the header of d1 has no class"),
        ("domains: d.fa, classes: classes.tsv", {"d_fa": ">P1\nMK\n"}, "none of its records"),
    ],
)
def test_bad_references_are_refused(tmp_path, section, files, message):
    with pytest.raises(InputError, match=message):
        build(small_study(tmp_path, section, **files), tmp_path / "out", "scop_domains")


@pytest.mark.parametrize(
    ("section", "message"),
    [
        ("searches: [{tool: t, format: pairs, path: p}]", "give `classes`"),
        ("classes: c, searches: [{tool: t, run: phmmer}]", "`run` needs the sequences"),
        ("classes: c, searches: [{tool: t, format: hmmscan, path: p}]", "scores pairs of domains"),
        ("classes: c, searches: [{tool: t, format: pairs, path: p, relative: r}]", "remove `relative`"),
        ("classes: c, searches: [{tool: t, format: pairs, path: p, cutoff: 1}]", "are about calls"),
    ],
)
def test_a_section_that_makes_no_sense_is_refused(tmp_path, section, message):
    (tmp_path / "study.yaml").write_text(f"name: s\nhomology: {{{section}}}")
    with pytest.raises(UsageError, match=f"line 2.*{message}"):
        load_study(tmp_path / "study.yaml")
