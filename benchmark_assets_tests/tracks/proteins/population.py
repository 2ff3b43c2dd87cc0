"""Simulated tools whose true scores are known."""

import numpy as np
import pyarrow as pa

from benchmark_assets.statistics.ranking import Entry, rank, with_intervals
from benchmark_assets.statistics.resampling import Groups
from benchmark_assets.tracks.proteins.scores.judged import Scoring, judged_searches
from benchmark_assets.tracks.proteins.scores.metrics import METRICS
from benchmark_assets.tracks.proteins.scores.scoring import Resampler
from benchmark_assets.tracks.proteins.scores.stratum import Stratum
from benchmark_assets.tracks.proteins.scores.truth import Truth


class Population:
    """Proteins in groups of near-copies, which share their difficulty and, for one tool, nearly their calls."""

    def __init__(self, rng, n_groups, copies):
        self.rng, self.n_groups = rng, n_groups
        self.group = np.repeat(np.arange(n_groups), copies(rng, n_groups))
        self.difficulty = rng.normal(0, 0.7, n_groups)
        self.proteins = pa.array(np.char.zfill(np.arange(len(self.group)).astype(str), 7))
        place = {
            "truth_set": "simulated",
            "family": "F",
            "start": 1,
            "end": 100,
            "is_reachable": True,
            "stratum_axis": "all",
            "stratum_bin": "all",
        }
        self.truth = Truth(self.table(self.proteins, **place).append_column("protein_group", pa.array(self.group)))

    def table(self, proteins, **values):
        return pa.table(
            {"protein": proteins}
            | {name: value if np.ndim(value) else pa.repeat(value, len(proteins)) for name, value in values.items()}
        )

    def stratum(self, skill=1.0):
        calls = []
        for verdict, mean, rate in (("correct", skill - self.difficulty, 0.8), ("wrong", 0, 0.7), ("wrong", 0, 0.7)):
            is_called = (self.rng.random(self.n_groups) < rate)[self.group]
            score = self.rng.normal(mean, 1, self.n_groups)[self.group] + self.rng.normal(0, 0.05, len(self.group))
            place = {"family": "F", "start": 1, "end": 100, "true_start": 1, "true_end": 100}
            calls.append(
                self.table(self.proteins, dedup_or_raw="raw", score=score, verdict=verdict, **place).filter(is_called)
            )
        return Stratum(
            judged_searches(self.truth, [pa.concat_tables(calls)], Scoring(), dedup_or_raw=["raw"])[("raw",)],
            "all",
            "all",
        )


def singles(rng, n_groups):
    return 1


def near_copies(rng, n_groups):
    return rng.geometric(0.25, n_groups)


def measure(stratum, metric, bootstrap):
    return Resampler(bootstrap, stratum.members).score(metric, METRICS[metric].measure(stratum))


def coverage(copies, n_groups, n_trials, bootstrap):
    rng = np.random.default_rng(0)
    huge = Population(rng, 100_000, copies).stratum()
    answers = {metric: METRICS[metric].measure(huge).value for metric in ("fmax", "auprc")}
    covered = dict.fromkeys(answers, 0)
    for _ in range(n_trials):
        stratum = Population(rng, n_groups, copies).stratum()
        for metric, answer in answers.items():
            interval = measure(stratum, metric, bootstrap)
            covered[metric] += interval.ci_low <= answer <= interval.ci_high
    return {metric: count / n_trials for metric, count in covered.items()}


def declared_worse(population, skills, bootstrap):
    """The places, among `skills`, of the tools that the ranking can tell from its leader."""
    strata, groups = [population.stratum(skill) for skill in skills], Groups(population.group)
    standings = rank((Entry(tool, "", stratum.curve.fmax, None) for tool, stratum in enumerate(strata)), groups.count)
    replicates = [strata[standing.tool].grouped_curve.fmax(groups.weights(bootstrap)) for standing in standings]
    return {standing.tool for standing in with_intervals(standings, replicates, groups) if standing.is_distinguishable}
