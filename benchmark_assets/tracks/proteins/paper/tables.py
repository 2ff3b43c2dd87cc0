"""The protein track's tables in the export."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from benchmark_assets.figures.figure import Row, worded
from benchmark_assets.paper.parts import SIGNIFICANT, Cell, Number, Table
from benchmark_assets.store.snapshot import rows_equal_to
from benchmark_assets.tracks.proteins.paper import figures
from benchmark_assets.tracks.proteins.paper.comparison import Comparison, Place
from benchmark_assets.tracks.proteins.reference.axes import AXES, MIN_ANNOTATIONS
from benchmark_assets.tracks.proteins.scores.metrics import METRICS

SMALL_MARK = "†"
_FORMS = {"fraction": ".3f", "count": ",.0f", "score": SIGNIFICANT}
# The CSV file's columns beside each score, with their keys in `Comparison.score`.
_BESIDE = {"ci_low": "low", "ci_high": "high", "n_true": "n"}
_CAPTION = (
    "{subject}.",
    "In brackets are " + figures.INTERVALS + ".{has_intervals}",
    "Bold marks a column's highest score, direct tools aside, and is not a test.{has_best}",
    f"{SMALL_MARK} Fewer than {MIN_ANNOTATIONS} annotations.{{has_small}}",
    f"The ceiling is {figures.CEILING}.{{has_ceiling}}",
    figures.SETTINGS,
    figures.DIRECT,
    figures.UNSCORED,
    figures.LEFT_OUT,
)
_RANKING_CAPTION = (
    "Each tool is at its best setting here, among all that the study has. The gap is the leader's Fmax less the "
    f"tool's. In brackets are {figures.INTERVALS}; those of the gaps hold for all tools at once. Cross-fitted Fmax "
    "scores each half of the proteins at the setting that is best on the other half."
)


def tables(comparison: Comparison) -> Iterator[Table]:
    metric, title = comparison.metric, comparison.words["metric"]
    places = {relative or "No relative": (relative, comparison.stratum) for relative in comparison.relatives}
    words = comparison.words_across_relatives
    yield _grid(comparison, f"{metric}_by_relative", f"{title} by relative", places, words)
    yield _every_setting(comparison)
    for relative in comparison.in_detail:
        prefix = relative or "direct"
        yield _ranking(comparison, relative)
        for name, strata in comparison.bins(relative).items():
            axis = AXES[name]
            yield _grid(
                comparison,
                f"{prefix}_{metric}_by_{name}",
                f"{title} by {figures.axis_words(axis)['axis']}",
                {axis.bin_title(stratum[1]): (relative, stratum) for stratum in strata},
                {"subject": comparison.subject(relative)},
            )


def _grid(comparison: Comparison, name: str, title: str, places: Mapping[str, Place], words: Row) -> Table:
    """Tools by relatives, or by bins."""
    form = _FORMS[METRICS[comparison.metric].kind]
    lineup = [entry for entry in comparison.lineup if any(comparison.score(entry, *at)["n"] for at in places.values())]
    # A relative may be called anything, even as one of the table's own columns.
    places = {f"{key} " if key in ("Tool", "tool", "setting") else key: place for key, place in places.items()}
    cells: list[dict[str, Cell]] = [{"Tool": entry.name} for entry in lineup]
    records: list[Row] = [{"tool": entry.tool, "setting": entry.setting} for entry in lineup]
    sizes: dict[str, Cell] = {"Tool": "True annotations"}
    ceilings: dict[str, Cell] = {"Tool": "Ceiling"}
    facts: Row = {}
    for heading, place in places.items():
        scores = [comparison.score(entry, *place) for entry in lineup]
        rivals = [score["value"] for entry, score in zip(lineup, scores, strict=True) if not entry.is_direct]
        rivals = [value for value in rivals if value is not None and form == _FORMS["fraction"]]
        for entry, score, cell, record in zip(lineup, scores, cells, records, strict=True):
            is_best = len(rivals) > 1 and not entry.is_direct and score["value"] == max(rivals)
            mark = SMALL_MARK if score["value"] is not None and score["n"] < MIN_ANNOTATIONS else ""
            cell[heading] = Number(score["value"], score["low"], score["high"], form, is_best, mark, score["missing"])
            record[heading] = score["value"]
            record |= {f"{heading} {end}": score[key] for end, key in _BESIDE.items()}
            seen = {"has_intervals": score["low"] is not None, "has_best": is_best, "has_small": bool(mark)}
            facts |= {fact: True for fact, holds in seen.items() if holds}
        size = max((score["n"] for score in scores if score["n"] is not None), default=None)
        sizes[heading] = Number(size, form=",.0f", missing="")
        ceilings[heading] = Number(ceiling := comparison.ceiling(*place), missing="")
        facts["has_ceiling"] = facts.get("has_ceiling") or ceiling is not None
    footer = [ceilings, sizes] if facts["has_ceiling"] else [sizes]
    caption = worded(_CAPTION, comparison.words | facts | words | {"unscored": comparison.unscored(lineup)})
    return Table(name, title, caption, cells, records, footer)


def _every_setting(comparison: Comparison) -> Table:
    axis, bin = comparison.stratum
    scores = rows_equal_to(comparison.results, {"metric": comparison.metric, "stratum_axis": axis, "stratum_bin": bin})
    kept = {(entry.tool, entry.setting) for entry in comparison.entries}
    records = [
        row
        for row in scores.to_pylist()
        if (row["tool"], row["setting"]) in kept and row["relative"] in (None, *comparison.relatives)
    ]
    return Table(
        f"{comparison.metric}_of_every_setting",
        f"{comparison.words['metric']} of every setting",
        f"{comparison.subject(stratum=comparison.stratum)}. One row for each score, as in results.parquet.",
        (),
        records,
    )


def _ranking(comparison: Comparison, relative: str | None) -> Table:
    axis, bin = comparison.stratum
    view = {"truth_set": comparison.truth_set, "relative": relative, "dedup_or_raw": comparison.calls}
    view |= {"stratum_axis": axis, "stratum_bin": bin}
    rankings = rows_equal_to(comparison.experiment.snapshot.table("rankings"), view).to_pylist()
    entries = {(entry.tool, entry.setting): entry for entry in comparison.all_entries}
    cells, records = [], []
    for row in rankings:
        if comparison.selection.has_tool(row["tool"]):
            entry = replace(entries[row["tool"], row["best_setting"]], is_direct=relative is None)
            score = comparison.score(entry, relative, comparison.stratum, "fmax")
            records.append(row | {"fmax_ci_low": score["low"], "fmax_ci_high": score["high"], "n_true": score["n"]})
            cells.append(_ranking_cells(entry.name, row, score))
    size = f" On {records[0]['n_true']:,} true annotations." if records else ""
    caption = f"{comparison.subject(relative, comparison.stratum)}.{size} {_RANKING_CAPTION}"
    caption += worded([f" {figures.LEFT_OUT}"], comparison.words)
    return Table(f"{relative or 'direct'}_ranking", "Ranking by Fmax", caption, cells, records)


def _ranking_cells(name: str, row: Row, fmax: Row) -> dict[str, Cell]:
    is_leader = row["rank"] == 1
    gap = Number(row["gap_to_leader"], row["gap_ci_low"], row["gap_ci_high"])
    verdict = {True: "yes", False: "cannot tell", None: "untested"}[row["is_distinguishable"]]
    return {
        "Tool": name,
        "Rank": Number(row["rank"], form=",.0f"),
        "Fmax": Number(fmax["value"], fmax["low"], fmax["high"]),
        "Gap to the leader": "" if is_leader else gap,
        "Worse than the leader": "" if is_leader else verdict,
        "Cross-fitted Fmax": Number(row["cross_fitted_fmax"]),
    }
