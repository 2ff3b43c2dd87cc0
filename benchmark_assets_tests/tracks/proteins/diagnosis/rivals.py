"""Two simulated tools on several relatives, whose true difference is known. Run it to print the manual's table."""

from dataclasses import dataclass, replace

import numpy as np

from benchmark_assets.statistics.paired import Estimate, differences, shared_weights
from benchmark_assets.study.model import Bootstrap
from benchmark_assets.tracks.proteins.scores.curve import Curve, GroupedCurve


@dataclass(frozen=True)
class Rivals:
    n_relatives: int
    correlation: float  # Between a tool's errors on one relative and on another.
    mean_copies: int  # Near-copies of a protein in its group.
    shares: tuple[float, float] = (1, 1)  # Of the groups that are in the stratum, on the nearest and furthest relative.
    skills: tuple[float, float] = (1.3, 1.0)

    def sample(self, rng, n_groups):
        """For each relative, the group of each protein, and both tools' curves."""
        group = np.repeat(np.arange(n_groups), rng.geometric(1 / self.mean_copies, n_groups))
        difficulty = rng.normal(0, 0.7, n_groups)
        lasting = rng.normal(size=(2, 2, 3, n_groups))
        for distance in np.linspace(0, 1, self.n_relatives):
            n_inside = round(n_groups * np.interp(distance, [0, 1], self.shares))
            own = group[(rng.permutation(n_groups) < n_inside)[group]]
            noise = self.correlation**0.5 * lasting + (1 - self.correlation) ** 0.5 * rng.normal(size=lasting.shape)
            skills = (skill - distance - difficulty for skill in self.skills)
            yield own, [_curve(rng, own, skill, *draws) for skill, draws in zip(skills, noise, strict=True)]

    def coverage(self, n_groups, n_trials, bootstrap, population=100_000):
        rng = np.random.default_rng(0)
        truth = np.mean([a.fmax - b.fmax for _, (a, b) in replace(self, shares=(1, 1)).sample(rng, population)])
        means = (compare(list(self.sample(rng, n_groups)), bootstrap)[1] for _ in range(n_trials))
        return float(np.mean([mean.ci_low <= truth <= mean.ci_high for mean in means]))


def compare(sample, bootstrap):
    groups = [group for group, _ in sample]
    estimates = [
        [Estimate(curve.fmax, GroupedCurve(curve, np.unique(group, return_inverse=True)[1]).fmax(w)) for curve in pair]
        for (group, pair), w in zip(sample, shared_weights(bootstrap, groups), strict=True)
    ]
    return differences(*zip(*estimates, strict=True), groups)


def _curve(rng, group, skill, calling, scoring):
    """Each protein has one annotation, and may get a correct call and two wrong ones."""
    scores = scoring + np.array([skill, 0 * skill, 0 * skill])
    call, protein = np.nonzero(calling[:, group] < 0.7)
    merit = scores[call, group[protein]] + rng.normal(0, 0.05, len(call))
    order = np.argsort(merit)
    return Curve(merit[order], protein[order], call[order] == 0, np.ones(len(group), int))


CASES = [
    (120, Rivals(3, 0, 1)),
    (120, Rivals(3, 0.9, 1)),
    (120, Rivals(3, 0.9, 4)),
    (35, Rivals(3, 0.9, 4)),
    (120, Rivals(10, 0, 4)),
    (120, Rivals(10, 0.9, 1)),
    (120, Rivals(3, 0.9, 1, shares=(0.1, 0.8))),
    (120, Rivals(3, 0.9, 1, shares=(0.01, 0.8))),
]

if __name__ == "__main__":
    for n_groups, rivals in CASES:
        print(n_groups, rivals, f"{rivals.coverage(n_groups, 1000, Bootstrap(), 40_000):.1%}", flush=True)
