"""The searches that meet when two tools are compared."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.entrants import Entrant, Runs, choose_entrants, runs_by_tool

# The call set that `versus` takes by default, and the site always.
PAIRED_CALLS = "projected"

Search = tuple[str, str | None, str | None]  # Tool, setting and relative.


@dataclass(frozen=True)
class Pairing:
    a: Entrant
    b: Entrant
    relatives: Sequence[str | None]
    # For A and for B, its search on each relative. A direct tool has the same one on all.
    searches: Sequence[Sequence[Search]]

    @classmethod
    def of(cls, a: tuple[str, Runs], b: tuple[str, Runs], every: Iterable[str], asked: Sequence[str] = ()) -> Pairing:
        *entrants, relatives = choose_entrants(a, b, list(every), asked)
        searches = [
            [(one.tool, one.setting, None if None in runs[str(one.setting)] else relative) for relative in relatives]
            for one, (_, runs) in zip(entrants, (a, b), strict=True)
        ]
        return cls(entrants[0], entrants[1], relatives, searches)


def subject(truth_set: str, call_set: str, stratum: str | None = None) -> str:
    return f"the truth set {truth_set} ({f'{stratum}; ' if stratum else ''}{call_set} calls)"


def pairings(scores: Iterable[Mapping[str, Any]], relatives: Iterable[str]) -> Iterator[Pairing]:
    """Every two tools that have a relative in common, from their Fmax on all annotations of one truth set."""
    for a, b in combinations(runs_by_tool(scores).items(), 2):
        try:
            yield Pairing.of(a, b, relatives)
        except UsageError:
            continue
