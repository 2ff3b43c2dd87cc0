"""The leaderboards that `run` prints, one for each truth set and relative."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pyarrow.compute as pc

from benchmark_assets.explain.explanation import Row, Section
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.scores.overall import overall_results

HEADLINE_CALLS = "projected"
PUBLISHED_CALLS = ("raw", "dedup")
_NUMBER = ("truth_set", "relative", "tool", "setting", "dedup_or_raw", "metric")
_LEGEND = (
    "Scores are of projected calls on all annotations, at each tool's best setting. raw and dedup are that setting's",
    "Fmax by the published method. A rank with = cannot be told from the leader's. A dash is undefined.",
)


def leaderboards(snapshot: Snapshot) -> Iterator[Section]:
    on_all = pc.field("stratum_axis") == "all"
    scores = {tuple(row[name] for name in _NUMBER): row for row in overall_results(snapshot).to_pylist()}
    boards: dict[tuple[str, str | None], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in snapshot.table("rankings").filter(on_all).to_pylist():
        boards[row["truth_set"], row["relative"]][row["dedup_or_raw"]].append(row)
    outliers = {
        tuple(row[name] for name in _NUMBER if name in row): row["outlier"]
        for table, columns in (("coverage", _NUMBER[:4]), ("proteome_coverage", _NUMBER[:2]))
        for row in snapshot.table(table, [*columns, "outlier"]).filter(pc.field("outlier").is_valid()).to_pylist()
    }
    for number, ((truth_set, relative), ranked) in enumerate(boards.items(), 1):
        tools = ranked[HEADLINE_CALLS]
        searches = [(truth_set, relative, tool["tool"], tool["best_setting"]) for tool in tools]
        flags = {search[2]: outliers[search] for search in searches if search in outliers}
        sparse = {
            side or "queries": outliers[truth_set, side] for side in (None, relative) if (truth_set, side) in outliers
        }
        notes = [
            *_ceiling(tools, scores),
            *_other_leaders(ranked),
            *(f"! {name}: {flag}." for name, flag in (sparse | flags).items()),
        ]
        yield Section(
            "rankings",
            f"{snapshot.study.name}: {truth_set}, {f'against {relative}' if relative else 'direct tools'}",
            [_row(tool, scores, bool(sparse) or tool["tool"] in flags) for tool in tools],
            notes=[*notes, *(("", *_LEGEND) if number == len(boards) else ())],
        )


def _score(tool: Row, scores: dict[tuple[str, ...], Row], metric: str, calls: str = HEADLINE_CALLS) -> Row | None:
    return scores.get((tool["truth_set"], tool["relative"], tool["tool"], tool["best_setting"], calls, metric))


def _row(tool: Row, scores: dict[tuple[str, ...], Row], is_flagged: bool) -> Row:
    fmax = _score(tool, scores, "fmax")
    tried = f" (best of {tool['n_settings']})" if tool["n_settings"] > 1 else ""
    return {
        "#": f"{tool['rank']}{'=' if tool['rank'] > 1 and tool['is_distinguishable'] is False else ''}",
        "tool": tool["tool"] + " !" * is_flagged,
        "setting": tool["best_setting"] + tried,
        "Fmax": _shown(fmax),
        "95% interval": f"{fmax['ci_low']:.3f}-{fmax['ci_high']:.3f}" if fmax and fmax["ci_low"] is not None else "-",
        "AUPRC": _shown(_score(tool, scores, "auprc")),
        "IoU": _shown(_score(tool, scores, "median_iou")),
        **{f"{calls} Fmax": _shown(_score(tool, scores, "fmax", calls)) for calls in PUBLISHED_CALLS},
    }


def _ceiling(tools: Sequence[Row], scores: dict[tuple[str, ...], Row]) -> Iterator[str]:
    for tool in tools[:1]:
        if tool["relative"] and (ceiling := _score(tool, scores, "fmax_ceiling")):
            yield f"Ceiling: {_shown(ceiling)}, the Fmax of finding every domain whose family {tool['relative']} has."


def _other_leaders(ranked: dict[str, list[Row]]) -> Iterator[str]:
    for leader in ranked[HEADLINE_CALLS][:1]:
        for calls in PUBLISHED_CALLS:
            if any(row["tool"] == leader["tool"] and row["rank"] > 1 for row in ranked[calls]):
                other = ranked[calls][0]
                yield f"On {calls} calls, {other['tool']} ({other['best_setting']}) would lead: {other['fmax']:.3f}."


def _shown(score: Row | None) -> str:
    return "not run" if score is None else "-" if score["value"] is None else f"{score['value']:.3f}"
