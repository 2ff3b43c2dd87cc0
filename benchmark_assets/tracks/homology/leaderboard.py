"""The leaderboards that `run` prints: SCOP's four levels, and the relatives on the first truth set of domains."""

from collections.abc import Iterator, Sequence

from benchmark_assets.explain.explanation import Row, Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.homology.pairs.metrics import AT_ERRORS, ON_FOLDSEEKS_SCALE, TO_FIRST_FALSE
from benchmark_assets.tracks.homology.published import Board, Published
from benchmark_assets.tracks.homology.truths import domain_sets

_LEGEND = (
    "Sensitivity is the mean share of a query's homologues that rank above its first false positive, at each",
    "tool's best setting. EPQ: the share of all true pairs found at that many errors per query; + is a lower bound.",
)


def leaderboards(snapshot: Snapshot) -> Iterator[Section]:
    boards = [board for board in Published(snapshot).boards() if board.stratum == "all"]
    truth_sets = dict.fromkeys(board.truth_set for board in boards)
    shown = [name for name in truth_sets if name in (None, *domain_sets(snapshot.study)[:1])]
    for truth_set in shown:
        rows = [row for board in boards if board.truth_set == truth_set for row in _rows(board)]
        what = f"pairs of proteins, by {truth_set}" if truth_set else "SCOP domains, all against all"
        notes = ("", *_LEGEND) if truth_set == shown[-1] else ()
        yield Section("homology_rankings", f"{snapshot.study.name}: {what}", rows, notes=notes, n_shown=len(rows))


def _rows(board: Board) -> Sequence[Row]:
    rows = []
    for at, (tool, setting) in enumerate(board.shown):
        scores, standing = board.scores[tool, setting], board.standing(tool, setting)
        first = scores[TO_FIRST_FALSE.name]
        is_tied = standing and standing["rank"] > 1 and standing["is_distinguishable"] is False
        tried = f" (best of {standing['n_settings']})" if standing and standing["n_settings"] > 1 else ""
        rows.append(
            {
                "relative" if board.relative else "level": "" if at else board.relative or board.level,
                "#": f"{standing['rank']}{'=' if is_tied else ''}" if standing else "-",
                "tool": tool,
                "setting": setting + tried,
                "sensitivity": _shown(first),
                "95% interval": "-" if first["ci_low"] is None else f"{first['ci_low']:.3f}-{first['ci_high']:.3f}",
                **({} if board.relative else {"Foldseek's scale": _shown(scores.get(ON_FOLDSEEKS_SCALE.name))}),
                **{f"{rate} EPQ": _shown(scores[metric.name], marks_note=True) for rate, metric in AT_ERRORS.items()},
            }
        )
    return rows


def _shown(score: Row | None, *, marks_note: bool = False) -> str:
    if score is None or score["value"] is None:
        return "-"
    return f"{score['value']:.4f}{'+' if marks_note and score['note'] else ''}"
