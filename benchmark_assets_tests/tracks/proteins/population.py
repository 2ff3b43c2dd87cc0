"""Simulated tools whose true scores are known."""

import numpy as np
import pyarrow as pa

from benchmark_assets.statistics import resampling
from benchmark_assets.tracks.proteins.scores.metrics import METRICS, measure
from benchmark_assets.tracks.proteins.scores.stratum import JudgedSearch, Stratum, Truth


class Population:
    """Proteins in groups of near-copies, which share their difficulty and, for one tool, nearly their calls."""

    def __init__(self, rng, n_groups, copies):
        self.rng, self.n_groups = rng, n_groups
        self.group = np.repeat(np.arange(n_groups), copies(rng, n_groups))
        self.difficulty = rng.normal(0, 0.7, n_groups)
        self.proteins = pa.array(np.char.zfill(np.arange(len(self.group)).astype(str), 7))
        place = {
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
        return Stratum(JudgedSearch(self.truth, [pa.concat_tables(calls)], "raw", 1), "all", "all")


def singles(rng, n_groups):
    return 1


def near_copies(rng, n_groups):
    return rng.geometric(0.25, n_groups)


def coverage(copies, n_groups, n_trials, bootstrap):
    rng = np.random.default_rng(0)
    huge = Population(rng, 100_000, copies).stratum()
    answers = {metric: METRICS[metric](huge).value for metric in ("fmax", "auprc")}
    covered = dict.fromkeys(answers, 0)
    for _ in range(n_trials):
        stratum = Population(rng, n_groups, copies).stratum()
        for metric, answer in answers.items():
            interval = measure(stratum, metric, bootstrap)
            covered[metric] += interval["ci_low"] <= answer <= interval["ci_high"]
    return {metric: count / n_trials for metric, count in covered.items()}


def declared_worse(population, skills, bootstrap):
    strata = [population.stratum(skill) for skill in skills]
    values = np.array([stratum.curve.fmax for stratum in strata])
    weights = resampling.resample_weights(bootstrap, population.n_groups)
    replicates = np.array([stratum.grouped_curve.fmax(weights) for stratum in strata])
    order = np.argsort(-values)
    margins = resampling.gap_margins(values[order], replicates[order], resampling.effective_groups(population.group))
    return set(order[values.max() - values[order] > margins])
