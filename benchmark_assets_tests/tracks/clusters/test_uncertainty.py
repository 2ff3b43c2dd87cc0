"""Intervals and the paired test, against SciPy, against enumeration, and against a known population."""

import itertools
import json

import numpy as np
import pyarrow as pa
import pytest
from scipy.stats import binomtest

from benchmark_assets.errors import UsageError
from benchmark_assets.study.clusters import Criteria
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.clusters.contigs import resolve_contigs
from benchmark_assets.tracks.clusters.matching import Matcher
from benchmark_assets.tracks.clusters.paired import holm, paired_recall
from benchmark_assets.tracks.clusters.result import figures
from benchmark_assets.tracks.clusters.scoring import score
from benchmark_assets.tracks.clusters.uncertainty import uncertainties
from benchmark_assets_tests.building import build
from benchmark_assets_tests.tracks.clusters.helpers import PREDICTIONS, TRUTH, command, write

BOOTSTRAP = Bootstrap(resamples=200)


def scored(n_contigs, random, n_empty=0):
    """Eight clusters a contig. On some contigs the finder does well, and on others badly."""
    contig, start = np.repeat(np.arange(n_contigs), 8), np.tile(np.arange(8) * 10_000 + 3000, n_contigs)
    skill = random.random(n_contigs)[contig]
    names = np.char.add("c", np.arange(len(contig)).astype(str))
    place = {"contig": np.char.add("contig", contig.astype(str)), "start": start, "end": start + 1000, "file": names}
    slip = (random.random(len(contig)) * 1600 * (1 - skill)).astype(int)
    calls = place | {"start": start + slip, "end": start + 1500 + slip, "p_bgc": skill}
    clusters = pa.table(place | {"cluster_id": names})
    predictions = pa.table(calls | {"region_id": names, "record_length": pa.nulls(len(names), pa.int64())})
    scope = [f"contig{number}" for number in range(n_contigs + n_empty)]
    matcher = Matcher(clusters, predictions, resolve_contigs(clusters, predictions, scope, {}), Criteria(min_p_bgc=0.1))
    judged = matcher.judge(matcher.overlaps())
    values = figures(score(matcher, *judged))
    return values, uncertainties(matcher, *judged, values, BOOTSTRAP)


def test_intervals_cover_the_population_and_are_wider_than_for_independent_clusters():
    random = np.random.default_rng(0)
    truth, _ = scored(8000, random)
    samples = [scored(60, random) for _ in range(120)]
    assert len(samples[0][1]) == 11
    for metric in samples[0][1]:
        covered = np.mean([found[metric].ci_low <= truth[metric] <= found[metric].ci_high for _, found in samples])
        width = np.mean([found[metric].ci_high - found[metric].ci_low for _, found in samples])
        assert covered > 0.88, metric
        assert width < 5.5 * np.std([values[metric] for values, _ in samples]), metric
    values, found = samples[0]
    wilson = binomtest(values["detection.n_recovered"], 480).proportion_ci(method="wilson")
    assert found["detection.recall"].ci_high - found["detection.recall"].ci_low > 1.4 * (wilson.high - wilson.low)
    assert found["detection.recall"].note is None


def test_under_30_contigs_that_count_only_fractions_of_counts_have_an_interval():
    values, found = scored(29, np.random.default_rng(0), n_empty=100)
    for block, (name, part, whole) in itertools.product(
        ("detection", "reciprocal"),
        [
            ("recall", "n_recovered", "n_clusters"),
            ("matched_prediction_frac", "n_matched_predictions", "n_predictions"),
        ],
    ):
        expected = binomtest(values[f"{block}.{part}"], values[f"{block}.{whole}"]).proportion_ci(method="wilson")
        interval = found.pop(f"{block}.{name}")
        assert (interval.ci_low, interval.ci_high) == pytest.approx(expected)
        assert interval.note.startswith("Wilson")
    assert all(other.ci_low is None and other.note.startswith("no interval") for other in found.values())
    assert scored(30, np.random.default_rng(0))[1]["detection.recall"].note is None


def paired(both, only_a, only_b, neither, contig=None):
    by_a = np.repeat([True, True, False, False], [both, only_a, only_b, neither])
    by_b = np.repeat([True, False, True, False], [both, only_a, only_b, neither])
    return paired_recall(np.zeros(len(by_a), int) if contig is None else np.array(contig), by_a, by_b, BOOTSTRAP)


@pytest.mark.parametrize(("only_a", "only_b"), [(1, 0), (5, 0), (6, 0), (3, 3), (2, 11), (2600, 2450)])
def test_on_few_contigs_it_is_mcnemars_test_and_the_interval_agrees(only_a, only_b):
    found = paired(4, only_a, only_b, 2)
    assert found.p_value == pytest.approx(binomtest(only_a, only_a + only_b).pvalue)
    assert found.ci_low <= found.difference <= found.ci_high
    assert (found.ci_low > 0 or found.ci_high < 0) == (found.p_value < 0.05)


def test_the_interval_is_newcombes():
    for counts, expected in (((36, 12, 2, 0), (0.0569, 0.3404)), ((20, 12, 2, 16), (0.0562, 0.3292))):
        assert (paired(*counts).ci_low, paired(*counts).ci_high) == pytest.approx(expected, abs=5e-5)


def test_on_many_contigs_a_contig_counts_as_one_piece_of_evidence():
    on_one = paired(40, 12, 0, 0, [*range(40), *[0] * 12])
    assert on_one.p_value == pytest.approx(1) and on_one.ci_low <= 0
    assert paired(40, 12, 0, 0, [*range(40), *range(12)]).ci_low > 0
    leads = [3, 2, 2, 1, 1, -1, -2]
    mixed = paired(40, 9, 3, 0, [*range(40), *np.repeat(range(7), np.abs(leads))])
    totals = [abs(np.dot(signs, leads)) for signs in itertools.product((-1, 1), repeat=7)]
    assert mixed.p_value == pytest.approx(np.mean(np.array(totals) >= sum(leads)))
    assert paired(40, 0, 0, 0, range(40)).ci_high > 0


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_versus_names_the_test_and_the_clusters_that_only_one_found(tmp_path):
    def run(out, **keys):
        truth = {"path": "truth.tsv", "format": "table"}
        finders = [{"tool": name, "path": f"{name}.tsv"} for name in ("one", "two")]
        study = {"name": "test", "clusters": {"truth": truth, "predictions": finders, **keys}}
        (tmp_path / "study.yaml").write_text(json.dumps(study))
        return build(tmp_path / "study.yaml", tmp_path / out).run.store.out

    places = [f"{'AB'[n // 8]} {n}000 {n}900" for n in range(10)]
    write(tmp_path / "truth.tsv", TRUTH, *(f"k{n} {place} {'PKS/NRPS' * (n < 3)}" for n, place in enumerate(places)))
    write(tmp_path / "one.tsv", PREDICTIONS, *(f"p{n} {place} 1" for n, place in enumerate(places)))
    write(tmp_path / "two.tsv", PREDICTIONS, f"p0 {places[0]} 1", "p1 A 1000 1100 1")
    out = run("out", scopes={"all": str(write(tmp_path / "all.txt", "A", "B"))})

    found = json.loads(command("versus", out, "two", "one", "--json"))
    assert (found["mean"]["a"], found["mean"]["b"], found["verdict"]) == (0.1, 1, "lower")
    assert (found["p_value"], found["test"]) == (pytest.approx(2 / 2**9), "exact McNemar test")
    assert [row["other_outcome"] for row in found["only_b"]] == ["overlapped", *["missed"] * 8]
    assert "could not be told from two" in command("versus", out, "one", "two", "--stratum", "class=NRPS")
    explained = json.loads(command("explain", out, "--tool", "two", "--metric", "detection.recall", "--json"))
    assert explained["interval"] == pytest.approx(binomtest(1, 10).proportion_ci(method="wilson"))

    inferred = run("inferred", min_cluster_frac=0.6)
    found = json.loads(command("versus", inferred, "one", "two", "--json"))
    assert found["n_clusters"] == 8 and "not comparable" in found["notes"][0]
    with pytest.raises(UsageError, match="another min_cluster_frac"):
        command("versus", inferred, "one", "--before", run("earlier"))
