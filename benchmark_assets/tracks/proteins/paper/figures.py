"""The protein track's figures. `figure_rows.py` fills them for the export, and `plots.js` for the site.

Both give bare scores: `value`, `low`, `high`, the `n` annotations behind them, and why one is `missing`. All that
follows from those, such as what is small or unbeaten, is worked out here.
"""

from benchmark_assets.figures import charts
from benchmark_assets.figures.charts import ACCENT, HOVER, MUTED, number_axis, only, word
from benchmark_assets.figures.figure import Figure, Spec
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.tracks.proteins.reference.axes import MIN_ANNOTATIONS, Axis

UNBEATEN = "#d55e00"

INTERVALS = f"95% bootstrap intervals, which need {MIN_GROUPS} groups of proteins"
SETTINGS = "Of a tool's several settings, the one shown is {settings}."
DIRECT = "Direct tools ({direct}) search no relative, so their scores hold for every relative."
_BARS = (
    f"Bars are {INTERVALS}.{{has_bars}}",
    f"No interval is given: only some metrics have one, from {MIN_GROUPS} groups of proteins.{{has_no_bars}}",
)
_SMALL = f"A hollow mark rests on fewer than {MIN_ANNOTATIONS} annotations.{{has_small}}"
LEFT_OUT = "Left out by choice: {left_out}."
CEILING = "the Fmax of a search that finds every reachable annotation and nothing else"
_CEILING = f"The dashed line is the ceiling: {CEILING}.{{has_ceiling}}"
UNSCORED = "Left out, with no score here: {unscored}."


def axis_words(axis: Axis) -> dict[str, str]:
    return {"axis": axis.title[0].lower() + axis.title[1:], "meaning": axis.meaning}


def _calculate(**expressions: str) -> list[Spec]:
    return [{"calculate": expression, "as": name} for name, expression in expressions.items()]


_SCORE = "words.metric + ' ' + format(datum.value, '.3f')"
_INTERVAL = "(isValid(datum.low) ? ' (' + format(datum.low, '.3f') + '–' + format(datum.high, '.3f') + ')' : '')"
_AGE = "format(datum.mya, ',') + ' Mya'"
_IS_SMALL = _calculate(is_small=f"isValid(datum.n) && datum.n < {MIN_ANNOTATIONS}")
_SCORED = [
    *_IS_SMALL,
    *_calculate(
        hover=f"datum.name + (datum.panel ? ', ' + datum.panel : '') + ': '"
        f" + (isValid(datum.value) ? {_SCORE} + {_INTERVAL} : datum.missing)"
    ),
]
_X = number_axis("value", None, zero=True)


def _in_places() -> Spec:
    """A panel for each relative or bin, and a row for each tool."""
    size = "(isValid(datum.size) ? 'n = ' + format(datum.size, ',') : 'not scored')"
    heading = [
        {"joinaggregate": [{"op": "max", "field": "n", "as": "size"}], "groupby": ["panel"]},
        *_calculate(detail=f"(isValid(datum.mya) ? {_AGE} + '\\n' : '') + {size}"),
    ]
    ceiling = {
        "transform": [{"aggregate": [{"op": "max", "field": "ceiling", "as": "value"}]}],
        "mark": {"type": "rule", "color": MUTED, "strokeDash": [2, 2]},
        "encoding": {"x": _X, "y": None},
    }
    chart = charts.rows_chart([only("isValid(datum.ceiling)", ceiling), *charts.dot_layers(_X)])
    return charts.in_panels(chart, 5, transform=[*_SCORED, *heading], foot=word("metric"))


def _by_age() -> Spec:
    """A panel for each tool, and a row for each relative. A line breaks where `x` is null."""

    def line(field: str, **style: object) -> Spec:
        return {
            "transform": _calculate(x=f"isValid(datum.mya) ? datum.{field} : null"),
            "mark": {"type": "line", "invalid": "break-paths-filter-domains", **style},
            "encoding": {"x": _X | {"field": "x"}, "order": {"field": "position"}},
        }

    layers = [line("highest", color=charts.FAINT, strokeWidth=2), line("value", color=ACCENT, strokeWidth=0.6)]
    transform = [
        *_SCORED,
        {"joinaggregate": [{"op": "max", "field": "value", "as": "highest"}], "groupby": ["name"]},
        {"joinaggregate": [{"op": "max", "field": "n", "as": "size"}], "groupby": ["name"]},
        *_calculate(
            name=f"datum.name + ' (' + (isValid(datum.mya) ? {_AGE} : 'age unknown')"
            " + (isValid(datum.size) ? ', n = ' + format(datum.size, ',') : '') + ')'"
        ),
    ]
    chart = charts.rows_chart([*layers, *charts.dot_layers(_X)])
    return charts.in_panels(chart, 5, transform=transform, foot=word("metric"))


def _precision_and_recall() -> Spec:
    point = "'recall ' + format(datum.recall, '.3f') + ', precision ' + format(datum.precision, '.3f')"
    transform = [
        *_IS_SMALL,
        {"joinaggregate": [{"op": "max", "field": "fmax", "as": "fmax"}], "groupby": ["panel"]},
        *_calculate(detail="'Fmax ' + format(datum.fmax, '.3f')"),
        *_calculate(hover=f"datum.panel + ': ' + (datum.is_marked ? {point} : datum.detail)"),
    ]
    axes = (number_axis(name, name.title(), domain=[0, 1]) for name in ("recall", "precision"))
    return charts.curves(next(axes), next(axes), transform=transform)


def _beside_cost() -> Spec:
    """A row for each setting that `is_shown` or is unbeaten, cheapest first: its score, and its cost in `dollars`."""
    cheapest_first = [{"field": "price_order"}, {"field": "value", "order": "descending"}]
    transform = [
        *_SCORED,
        *_calculate(
            price_order="isValid(datum.dollars) ? datum.dollars : MAX_VALUE",
            rival="isValid(datum.dollars) && !datum.is_direct ? datum.value : null",
        ),
        {"window": [{"op": "row_number", "as": "name_position"}], "sort": cheapest_first},
        {"window": [{"op": "max", "field": "rival", "as": "best_yet"}], "sort": cheapest_first},
        {"joinaggregate": [{"op": "min", "field": "price_order", "as": "least_price"}], "groupby": ["rival"]},
        *_calculate(
            is_unbeaten="isValid(datum.rival) && datum.rival >= datum.best_yet && datum.dollars <= datum.least_price",
            price="isValid(datum.dollars) ? format(datum.dollars, '$,.3~r') : ''",
            no_price="isValid(datum.dollars) ? 'free' : 'unknown'",
            machine="(datum.hardware || 'hardware not recorded') + (datum.source == 'reported' ? ' (reported)' : '')",
        ),
        *_calculate(price="datum.price + (datum.is_unbeaten ? ', unbeaten' : '')"),
        {"filter": "datum.is_shown || datum.is_unbeaten"},
        {"joinaggregate": [{"op": "max", "field": "dollars", "as": "dearest"}]},
    ]
    colour = {"condition": [{"test": "datum.is_unbeaten", "value": UNBEATEN}], "value": ACCENT}
    score = charts.rows_chart(charts.dot_layers(number_axis("value", word("metric"), zero=True), colour))
    legend = {
        "title": None,
        "orient": "bottom",
        "direction": "vertical",
        "labelExpr": charts.wrapped("datum.label", 90),
        "symbolOpacity": 1,
        "symbolSize": 44,
    }
    dollars = number_axis("dollars", "Dollars per 1,000 queries (log scale)", type="log")
    mark = {
        "mark": {"type": "point", "filled": True, "size": 44, "opacity": 1},
        "encoding": {
            "x": dollars,
            "color": colour,
            "shape": {"field": "machine", "legend": legend},
            "tooltip": {"field": "machine"},
        },
    }
    # Unseen marks in grey carry the legend, which would otherwise take a colour that has a meaning.
    # They also give the log scale a value when everything is free.
    key = {
        "transform": _calculate(dollars="datum.dearest || 1"),
        "mark": {"type": "point", "filled": True, "color": MUTED, "opacity": 0},
        "encoding": {"x": dollars, "shape": {"field": "machine", "legend": legend}},
    }
    price = {
        "mark": {"type": "text", "align": "left", "dx": 10},
        "encoding": {"x": {"value": "width"}, "text": {"field": "price"}, **HOVER},
    }
    priced = [only("isValid(datum.dollars)", key), only("datum.dollars > 0", mark)]
    cost = charts.rows_chart([*priced, only("!(datum.dollars > 0)", charts.remark("no_price")), price])
    cost["encoding"]["y"]["axis"]["labels"] = False
    return charts.framed(
        {
            "transform": transform,
            "hconcat": [score | {"width": 180}, cost | {"width": 180}],
            "spacing": 24,
        }
    )


BY_RELATIVE = Figure(
    "by_relative",
    "{metric} by relative",
    [
        "Each panel is a relative, with its divergence time and the n true annotations that are scored.",
        *_BARS,
        _CEILING,
        _SMALL,
        SETTINGS,
        DIRECT,
        UNSCORED,
        LEFT_OUT,
    ],
    _in_places(),
)
BY_AGE = Figure(
    "by_divergence",
    "{metric} by divergence time",
    [
        "Each panel is a tool. Relatives stand in order of divergence, evenly spaced, with their n true annotations.",
        "The line breaks where there is no score, and the grey one is the highest score of these tools.",
        *_BARS,
        _SMALL,
        SETTINGS,
        "Direct tools ({direct}) search no relative, and are left out.",
        UNSCORED,
        LEFT_OUT,
    ],
    _by_age(),
)
BY_BIN = Figure(
    "by_bin",
    "{metric} by {axis}",
    [
        "{meaning} Each panel is a subset of n true annotations.",
        *_BARS,
        _CEILING,
        _SMALL,
        SETTINGS,
        UNSCORED,
        LEFT_OUT,
    ],
    _in_places(),
)
PRECISION_RECALL = Figure(
    "precision_recall",
    "Precision and recall",
    [
        "Means over proteins as the score cutoff moves, on n = {n} true annotations.",
        "The mark is where F is highest, and the other panels' curves are in grey.",
        _SMALL,
        SETTINGS,
        "Left out, with no call here: {unscored}.",
        LEFT_OUT,
    ],
    _precision_and_recall(),
)
BESIDE_COST = Figure(
    "and_cost",
    "{metric} and cost",
    [
        "On n = {n} true annotations, cheapest first.",
        "The cost is of searching one relative, at ${cpu_hour} a core-hour and ${gpu_hour} a GPU-hour, without builds.",
        "Unbeaten, in orange: no other setting scores as well for less, or better for as much, direct tools aside.",
        *_BARS,
        _SMALL,
        "Of {n_settings} settings, the unbeaten ones are shown, and for each tool the one that is {settings}.",
        UNSCORED,
        LEFT_OUT,
    ],
    _beside_cost(),
)
FIGURES = (BY_RELATIVE, BY_AGE, BY_BIN, PRECISION_RECALL, BESIDE_COST)
