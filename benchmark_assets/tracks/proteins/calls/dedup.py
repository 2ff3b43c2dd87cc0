"""The dedup rule: a call goes if a better call of its protein and family overlaps it at IoU 0.5 or more."""

import numpy as np
import pyarrow as pa

from benchmark_assets.engine.codes import packed, ranges, starts_run
from benchmark_assets.statistics.resampling import Integers, Reals
from benchmark_assets.tracks.proteins.calls.matching import shared_and_spanned

CALL = ("setting", "protein", "family", "start", "end")


def dedup(calls: pa.Table) -> pa.Table:
    """Of distinct calls, with numbers for names and merits for scores."""
    order = np.argsort(packed(*(calls[name].to_numpy() for name in CALL)))
    *owner, start, end, merit = (calls[name].to_numpy()[order] for name in (*CALL, "score"))
    return calls.take(order[survivors(packed(*owner), start, end, merit)])


def survivors(owner: Integers, start: Integers, end: Integers, merit: Reals) -> Integers:
    """The calls that stay. They come sorted by owner, start and end, so of equal merits the first is the better."""
    group, length = starts_run(owner).cumsum(), end - start + 1
    place = group * (4 * int(end.max(initial=0))) + start

    def unbeaten(calls: Integers, rivals: Integers) -> Integers:
        # A rival starts at most one length earlier, or half a length later.
        first = np.searchsorted(place[rivals], place[calls] - length[calls])
        n_rivals = np.searchsorted(place[rivals], place[calls] + length[calls] // 2, "right") - first
        contested = np.flatnonzero(n_rivals > 1)
        stays = np.ones(len(calls), bool)
        for at, other in ranges(first[contested], n_rivals[contested]):
            own, rival = calls[contested[at]], rivals[other]
            is_better = (merit[rival] > merit[own]) | ((merit[rival] == merit[own]) & (rival < own))
            at, own, rival = at[is_better], own[is_better], rival[is_better]
            shared, spanned = shared_and_spanned(start[own], end[own], start[rival], end[rival])
            stays[contested[at[2 * shared >= spanned]]] = False
        return np.asarray(calls[stays])

    # Few winners survive each other, and only those need to meet every call.
    winners = _cell_winners(group, start, end, merit)
    return unbeaten(unbeaten(winners, winners), np.arange(len(start)))


def best_of_runs(is_first: np.ndarray, merit: Reals) -> Integers:
    """The rows that have the highest merit of their run."""
    highest = np.maximum.reduceat(merit, np.flatnonzero(is_first))
    return np.flatnonzero(merit == highest[is_first.cumsum() - 1])


def _cell_winners(group: Integers, start: Integers, end: Integers, merit: Reals) -> Integers:
    """Calls of one scale whose ends fall in the same quarters of it all overlap enough, so only the best can stay."""
    scale = np.frexp(end - start + 1)[1] - 1
    first, last = (4 * at.astype(np.int64) >> scale for at in (start, end))
    cell = packed(group, scale, first, last - first)
    order = np.argsort(cell, kind="stable")
    best = order[best_of_runs(starts_run(cell[order]), merit[order])]
    return np.sort(best[starts_run(cell[best])])
