"""The cluster track's figures."""

from collections.abc import Iterator

from benchmark_assets.errors import listed
from benchmark_assets.figures import charts
from benchmark_assets.figures.figure import Figure, Row
from benchmark_assets.tracks.clusters.pages.scopes import Finder, Scope
from benchmark_assets.tracks.clusters.result import HEADLINES

_SIZE = "Known clusters in scope: {n}."
_CAVEATS = "{caveats}"

HEADLINE_FRACTIONS = Figure(
    "cluster_headlines",
    "Known clusters recovered, and how tightly",
    [_SIZE, "Bars are {intervals}.", "An unmatched prediction is unvalidated, not wrong.", _CAVEATS],
    charts.dot_rows("Fraction", domain=[0, 1]),
)
SWEEP = Figure(
    "cluster_sweep",
    "Recall as the score threshold rises",
    [
        _SIZE,
        "The dot is a finder's lowest score, and the other finders are in grey. Their scores are not on one scale.",
        "Left out, for having no scores here: {left_out}.",
        _CAVEATS,
    ],
    charts.curves(
        charts.number_axis("min_p_bgc", "Lowest score kept", zero=False),
        charts.number_axis("recall", "Detection recall", domain=[0, 1]),
        interpolate="step-before",
    ),
)


def filled_figures(scope: Scope) -> Iterator[Figure]:
    if not scope.scored:
        return
    sizes = sorted({finder.figures["scope.n_clusters_in_scope"] for finder in scope.scored})
    n = " to ".join(dict.fromkeys(f"{size:,.0f}" for size in (sizes[0], sizes[-1])))
    words = {"subject": scope.subject, "n": n, "caveats": " ".join(scope.caveats)}
    fractions = [line for line in HEADLINES if len(line.metrics) == 1]
    rows = [_dot(finder, line.title, line.metrics[0]) for line in fractions for finder in scope.finders]
    yield HEADLINE_FRACTIONS.of(rows, intervals=scope.intervals, **words)
    if points := [point for finder in scope.scored for point in _points(finder)]:
        left_out = listed((finder.tool for finder in scope.finders if not finder.sweep), 20)
        yield SWEEP.of(points, left_out=left_out, **words)


def _dot(finder: Finder, panel: str, metric: str) -> Row:
    place = {"name": finder.tool, "panel": panel}
    if not finder.results or (shown := finder.shown(metric))["value"] is None:
        return place | {"missing": "undefined" if finder.results else "not run"}
    return place | shown | {"hover": f"{finder.tool}: {shown['value']:.3f}"}


def _points(finder: Finder) -> list[Row]:
    hover = "Scores from {min_p_bgc:g}: recall {recall:.3f}, with {n_predictions:,} kept"
    points = [point | {"panel": finder.tool, "hover": hover.format_map(point)} for point in finder.sweep]
    # A finder with one score has no line, and so needs the dot.
    return [*points, *(point | {"is_marked": True} for point in points[:1])]
