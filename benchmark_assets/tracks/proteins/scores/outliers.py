"""Flagging a search or a proteome that covers far less than its peers. It may be incomplete, which no file can tell."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from statistics import median
from typing import Any

LOW_SHARE = 1 / 3
# Chance hits make sound tools differ fivefold in reach on a remote relative, so it must cost annotations too.
FEW_FOUND = 3 / 4
# Small counts differ by chance.
MIN_SHORTFALL = 20

Row = dict[str, Any]


def flag_searches(searches: Sequence[Row]) -> list[Row]:
    """Each against the median of the other searches of its relative and truth set."""
    flags: dict[int, list[str]] = defaultdict(list)
    scored = [row for row in searches if row["status"] == "scored"]
    for peers in _grouped(scored, "relative", "truth_set"):
        finding_few = {id(row) for row, _, _ in _low(peers, "n_found", FEW_FOUND)}
        for column, what in (("n_queries_hit", "queries"), ("n_targets_hit", "targets")):
            for row, own, usual in _low(peers, column, LOW_SHARE):
                if id(row) in finding_few and usual - own >= MIN_SHORTFALL:
                    flags[id(row)].append(f"it hits {own:,} {what}, and the others about {usual:,.0f}")
        for row, own, usual in _low(peers, "share_without_call", LOW_SHARE, lambda share: 1 - share):
            if (usual - own) * row["n_hits"] >= MIN_SHORTFALL:
                flags[id(row)].append(f"{own:.0%} of its hits make a call, and of the others' about {usual:.0%}")
    return [row | {"outlier": "; ".join(flags[id(row)]) or None} for row in searches]


def flag_proteomes(proteomes: Sequence[Row]) -> list[Row]:
    """Each against the median of the other proteomes of its truth set. One with no annotation is not scored at all."""
    flags = {
        id(row): f"{own:.0%} of its proteins are annotated, and of the others' about {usual:.0%}"
        for peers in _grouped((row for row in proteomes if row["n_annotated"]), "truth_set")
        for row, own, usual in _low(peers, "annotated_share", LOW_SHARE)
        if (usual - own) * row["n_proteins"] >= MIN_SHORTFALL
    }
    return [row | {"outlier": flags.get(id(row))} for row in proteomes]


def _grouped(rows: Iterable[Row], *columns: str) -> Iterable[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row[name] for name in columns)].append(row)
    return groups.values()


def _low(
    peers: list[Row], column: str, share: float, measure: Callable[[Any], Any] = lambda value: value
) -> Iterator[tuple[Row, Any, Any]]:
    """Each row whose measure is under this share of the median of the others, with those two."""
    known = sorted((row for row in peers if row[column] is not None), key=lambda row: measure(row[column]))
    values = [measure(row[column]) for row in known]
    # The median of the others is the same for every row in the lower half, and only those can be low.
    for row, own in zip(known[: len(known) // 2], values, strict=False):
        if own < share * (usual := median(values[1:])):
            yield row, own, usual
