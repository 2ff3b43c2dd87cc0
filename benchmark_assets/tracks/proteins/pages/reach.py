"""How much of the study each search reaches, for the coverage page. Format 1 does not record it."""

from dataclasses import dataclass
from operator import itemgetter

from benchmark_assets.pages.experiment import Experiment, Row, grouped


@dataclass(frozen=True)
class Reach:
    search: Row  # One of its rows of `coverage`.
    shares_without_call: dict[str, float | None]  # By truth set.
    outlier: str


def reaches(experiment: Experiment) -> list[Reach]:
    """The outliers first, and then by relative."""
    read = (row for row in experiment.coverage if row["dedup_or_raw"] == "raw" and row.get("n_queries_hit") is not None)
    found = [
        Reach(
            rows[0],
            {row["truth_set"]: row["share_without_call"] for row in rows},
            "; ".join(dict.fromkeys(row["outlier"] for row in rows if row["outlier"])),
        )
        for rows in grouped(read, itemgetter("tool", "setting", "relative")).values()
    ]
    order = {name: position for position, name in enumerate([*experiment.study.relatives, None])}
    name = itemgetter("tool", "setting")
    return sorted(found, key=lambda reach: (not reach.outlier, order[reach.search["relative"]], name(reach.search)))
