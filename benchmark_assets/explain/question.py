"""Which number is asked about, and who answers for it."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from benchmark_assets.explain.explanation import Explanation
    from benchmark_assets.store.snapshot import Snapshot


@dataclass(frozen=True)
class Question:
    tool: str
    metric: str
    setting: str | None = None
    relative: str | None = None
    truth_set: str | None = None
    calls: str = "raw"
    stratum: str = "all"
    stage: str | None = None
    scope: str | None = None
    protein: str | None = None
    family: str | None = None
    level: str | None = None
    track: str | None = None


@dataclass(frozen=True)
class Explainer:
    """Who answers for some metrics."""

    metrics: Sequence[str]
    explain: Callable[[Snapshot, Question], Explanation]
    # The fields of a question that it reads, beyond the tool and the metric. Any other that is given is refused.
    options: Collection[str] = ("setting", "relative", "truth_set", "calls", "stratum", "stage", "scope")
