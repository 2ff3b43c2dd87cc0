"""The protein track's figures, filled for the export. `plots.js` fills them in the same way for the site."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from benchmark_assets.figures.figure import Figure, Row
from benchmark_assets.paper.costs import price_words, priced_costs
from benchmark_assets.store.snapshot import rows_equal_to
from benchmark_assets.tracks.proteins.paper import figures
from benchmark_assets.tracks.proteins.paper.comparison import Comparison, Stratum
from benchmark_assets.tracks.proteins.reference.axes import AXES, MIN_ANNOTATIONS


def filled_figures(comparison: Comparison) -> Iterator[Figure]:
    yield _by_relative(comparison)
    if len([relative for relative in comparison.relatives if comparison.mya(relative) is not None]) > 1:
        yield _by_age(comparison)
    for relative in comparison.in_detail:
        yield _precision_recall(comparison, relative)
        yield _beside_cost(comparison, relative)
        for axis, strata in comparison.bins(relative).items():
            yield _by_bin(comparison, relative, axis, strata)


def _filled(figure: Figure, comparison: Comparison, rows: Sequence[Row], name: str, **words: Any) -> Figure:
    scored = [row for row in rows if row.get("n") is not None]
    has_bars = any(row.get("low") is not None for row in rows)
    facts: Row = {
        "has_bars": has_bars,
        "has_no_bars": not has_bars,
        "has_small": any(row["n"] < MIN_ANNOTATIONS for row in scored),
        "has_ceiling": any(row.get("ceiling") is not None for row in rows),
        "n": f"{scored[0]['n']:,}" if scored else "",
    }
    filled = figure.of(rows if scored else (), **facts | comparison.words | words)
    return replace(filled, name=name)


def _by_relative(comparison: Comparison) -> Figure:
    stratum = comparison.stratum
    rows = [
        {"name": entry.name, "panel": relative or "", "mya": comparison.mya(relative)}
        | {"ceiling": comparison.ceiling(relative, stratum)}
        | comparison.score(entry, relative, stratum)
        for relative in comparison.relatives
        for entry in comparison.scored_anywhere
    ]
    name, words = f"{comparison.metric}_by_relative", comparison.words_across_relatives
    return _filled(figures.BY_RELATIVE, comparison, rows, name, **words)


def _by_age(comparison: Comparison) -> Figure:
    rows = [
        {"name": relative, "panel": entry.name, "mya": comparison.mya(relative)}
        | comparison.score(entry, relative, comparison.stratum)
        for entry in comparison.scored_anywhere
        if not entry.is_direct
        for relative in comparison.relatives
    ]
    name, words = f"{comparison.metric}_by_divergence", comparison.words_across_relatives
    return _filled(figures.BY_AGE, comparison, rows, name, **words)


def _by_bin(comparison: Comparison, relative: str | None, axis: str, strata: Sequence[Stratum]) -> Figure:
    scored = comparison.scored(comparison.lineup, relative, strata)
    rows = [
        {"name": entry.name, "panel": AXES[axis].bin_title(stratum[1])}
        | {"ceiling": comparison.ceiling(relative, stratum)}
        | comparison.score(entry, relative, stratum)
        for stratum in strata
        for entry in scored
    ]
    return _filled(
        figures.BY_BIN,
        comparison,
        rows,
        f"{relative or 'direct'}_{comparison.metric}_by_{axis}",
        subject=comparison.subject(relative),
        unscored=comparison.unscored(scored),
        **figures.axis_words(AXES[axis]),
    )


def _precision_recall(comparison: Comparison, relative: str | None) -> Figure:
    stratum, rows, drawn = comparison.stratum, [], []
    view = {"dedup_or_raw": comparison.calls, "stratum_axis": stratum[0], "stratum_bin": stratum[1]}
    for entry in comparison.lineup:
        fmax, recall, precision = (
            comparison.score(entry, relative, stratum, metric) for metric in ("fmax", "fmax_recall", "fmax_precision")
        )
        if recall["value"] is None:
            continue
        drawn.append(entry)
        search = {"tool": entry.tool, "setting": entry.setting, "relative": None if entry.is_direct else relative}
        curves = comparison.experiment.snapshot.table("curves", None, **search, truth_set=comparison.truth_set)
        points = rows_equal_to(curves, view).select(["recall", "precision"]).to_pylist()
        peak = {"recall": recall["value"], "precision": precision["value"], "fmax": fmax["value"], "n": fmax["n"]}
        rows += [{"panel": entry.name} | point for point in [*points, peak | {"is_marked": True}]]
    words = {"subject": comparison.subject(relative, stratum), "unscored": comparison.unscored(drawn)}
    return _filled(figures.PRECISION_RECALL, comparison, rows, f"{relative or 'direct'}_precision_recall", **words)


def _beside_cost(comparison: Comparison, relative: str | None) -> Figure:
    snapshot, stratum = comparison.experiment.snapshot, comparison.stratum
    costs = {
        (cost["tool"], cost["setting"]): cost
        for cost in priced_costs(snapshot, comparison.selection)
        if (cost["track"], cost["stage"]) == ("proteins", "search")
    }
    scored = comparison.scored(comparison.entries, relative, [stratum])
    rows = [
        {"name": entry.name, "is_direct": entry.is_direct, "is_shown": entry in comparison.lineup}
        | {"dollars": cost.get("cost_usd_est"), "hardware": cost.get("hardware"), "source": cost.get("source")}
        | comparison.score(entry, relative, stratum)
        for entry in scored
        for cost in [costs.get((entry.tool, entry.setting), {})]
    ]
    return _filled(
        figures.BESIDE_COST,
        comparison,
        rows if any(row["dollars"] is not None for row in rows) else (),
        f"{relative or 'direct'}_{comparison.metric}_and_cost",
        subject=comparison.subject(relative, stratum),
        unscored=comparison.unscored(scored),
        n_settings=f"{len(rows):,}",
        **price_words(snapshot, comparison.selection),
    )
