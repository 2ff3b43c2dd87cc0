"""The kinds of chart. They name things in rows and panels, never by colour, so that they hold 15 by 15.

A row's `panel` is the heading of its small multiple, and `detail` a second line of that heading, such as its n.
Rows and panels stand in the order in which they first come. `hover` is what a page shows at a mark.
"""

from collections.abc import Sequence

from benchmark_assets.figures.figure import ROWS, Spec

INK, MUTED, FAINT, ACCENT = "#1d2733", "#5c6876", "#d3d8de", "#0b62a4"
# Okabe and Ito's, for the few parts of a whole.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999", "#222222")
# The export has Liberation Sans built in, and the others are as wide.
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
FONT_SIZE = 10
LINE = 11
ROW = 14
PANEL_LETTERS = 16
CAPTION_LETTERS = 118

_TEXT = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "labelColor": INK, "titleColor": INK, "labelLimit": 0}
_CONFIG = {
    "font": FONT,
    "background": "white",
    "padding": 8,
    "view": {"stroke": None},
    "facet": {"spacing": {"row": 12, "column": 20}},
    "axis": {**_TEXT, "titleFontWeight": "normal", "gridColor": "#eceff2", "domainColor": MUTED, "tickColor": MUTED},
    "header": {**_TEXT, "titleFontWeight": "normal", "titlePadding": 6},
    "legend": _TEXT,
    "text": {"fontSize": FONT_SIZE, "color": INK, "lineHeight": LINE},
}
_IS_DECADE = "indexof(format(datum.value, '.0e'), '1e') == 0"
_BAR = ["panel", "name"]
HOVER = {"tooltip": {"field": "hover"}}


def word(name: str) -> Spec:
    """In place of a text, such as an axis's title: one of the figure's words."""
    return {"expr": f"words.{name}"}


def wrapped(text: str, letters: int) -> str:
    """An expression for the lines of a text. They break after a space or a joining sign, if there is one."""
    start = f".{{1,{letters}}}"
    line = f"({start}$|{start}[ _/-]|{start}[.a-z](?=[A-Z])|{start})"
    broken = rf"replace(trim('' + ({text})), regexp('{line}', 'gu'), '$1\n')"
    return rf"slice(split(replace({broken}, regexp(' \n', 'g'), '\n'), '\n'), 0, -1)"


def framed(spec: Spec) -> Spec:
    """Any chart, in the common style and under its title and caption."""
    title = {
        "text": {"expr": wrapped("words.heading", 84)},
        "subtitle": {"expr": wrapped("words.subject + '. ' + words.caption", CAPTION_LETTERS)},
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 13,
        "subtitleFontSize": FONT_SIZE,
        "subtitleLineHeight": 13,
        "subtitlePadding": 5,
        "color": INK,
        "subtitleColor": MUTED,
        "offset": 12,
    }
    return {**spec, "data": {"name": ROWS}, "title": title, "config": _CONFIG}


def in_panels(
    chart: Spec,
    columns: int,
    letters: int = PANEL_LETTERS,
    transform: Sequence[Spec] = (),
    foot: str | Spec | None = None,
) -> Spec:
    """The chart once for each panel. Its width is that of one panel in a full row. `foot` titles all the x axes."""
    lines = f"join({wrapped('datum.panel', letters)}, '\\n')"
    heading = f"(datum.panel ? {lines} : '') + (datum.detail ? '\\n' + datum.detail : '')"
    header = {
        "labelExpr": "split(datum.value, '\\n')",
        "labelLineHeight": LINE,
        "labelPadding": 4,
        "title": foot,
        "titleOrient": "bottom",
    }
    return framed(
        {
            "transform": [
                *transform,
                {"window": [{"op": "row_number", "as": "position"}]},
                {"joinaggregate": [{"op": "min", "field": "position", "as": "name_position"}], "groupby": ["name"]},
                {"calculate": heading, "as": "heading"},
            ],
            "facet": {"field": "heading", "sort": {"field": "position", "op": "min"}, "header": header},
            "columns": columns,
            "spec": chart,
            # A shared axis would also stand under the empty places of the last row.
            "resolve": {"axis": {"x": "independent"}},
        }
    )


def name_axis(order: str = "name_position") -> Spec:
    """The encoding of rows by their `name`."""
    axis = {"title": None, "ticks": False, "domain": False, "grid": True, "labelPadding": 8}
    return {"field": "name", "type": "nominal", "sort": {"field": order, "op": "min"}, "axis": axis}


def number_axis(field: str, title: str | Spec | None, **scale: object) -> Spec:
    """`scale` is Vega-Lite's, such as `domain=[0, 1]` or `type="log"`."""
    axis = {"title": title, "tickCount": 3, "labelOverlap": "greedy", "labelSeparation": 5, "labelFlush": False}
    if scale.get("type") == "log":
        axis |= {
            "tickCount": 6,
            "labelExpr": f"{_IS_DECADE} ? format(datum.value, '~g') : ''",
            "gridOpacity": {"condition": {"test": _IS_DECADE, "value": 1}, "value": 0},
            "tickSize": {"condition": {"test": _IS_DECADE, "value": 5}, "value": 2},
        }
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def dot(colour: Spec | None = None, **encoding: Spec) -> Spec:
    """Hollow where the row `is_small`."""
    colour = colour or {"value": ACCENT}
    hollow = {"test": "datum.is_small", "value": "white"}
    fill = colour | {"condition": [hollow, *colour.get("condition", [])]}
    return {
        "mark": {"type": "point", "size": 24, "strokeWidth": 1.2, "opacity": 1},
        "encoding": {"fill": fill, "stroke": colour, **HOVER, **encoding},
    }


def only(test: str, layer: Spec) -> Spec:
    return {**layer, "transform": [{"filter": test}, *layer.get("transform", [])]}


def remark(field: str) -> Spec:
    """Words in a row, in place of its mark."""
    return {
        "mark": {"type": "text", "align": "left", "color": MUTED, "fontStyle": "italic", "fontSize": FONT_SIZE - 1},
        "encoding": {"x": {"value": 3}, "text": {"field": field}, **HOVER},
    }


def dot_layers(x: Spec, colour: Spec | None = None) -> list[Spec]:
    """A dot at `value` and a bar from `low` to `high`, or else the words in `missing`."""
    ends = {"x": x | {"field": "low"}, "x2": {"field": "high"}, "color": colour or {"value": ACCENT}}
    return [
        only("isValid(datum.low)", {"mark": {"type": "rule", "strokeWidth": 1.2}, "encoding": ends}),
        only("isValid(datum.value)", dot(colour, x=x)),
        only("!isValid(datum.value) && isValid(datum.missing)", remark("missing")),
    ]


def rows_chart(layers: Sequence[Spec]) -> Spec:
    """One panel with a row for each `name`."""
    return {"width": 80, "height": {"step": ROW}, "encoding": {"y": name_axis()}, "layer": list(layers)}


def dot_rows(title: str | Spec, **scale: object) -> Spec:
    """`dot_layers` in a row for each `name`."""
    return in_panels(rows_chart(dot_layers(number_axis("value", None, **scale))), 5, foot=title)


def stacked_rows(title: str | Spec, parts: Sequence[str], **scale: object) -> Spec:
    """A row for each `name`: a bar of the `value` of each `part`, in that order, or the words in `missing`."""
    legend = {"title": None, "orient": "bottom", "columns": 4, "symbolType": "square"}
    encoding = {
        "x": number_axis("start", None, **scale),
        "x2": {"field": "end"},
        "color": {"field": "part", "scale": {"domain": list(parts), "range": list(COLOURS)}, "legend": legend},
        **HOVER,
    }
    bars = only("isValid(datum.value)", {"mark": "bar", "encoding": encoding})
    # Vega's own stacking fails on a name such as "constructor".
    stacked: list[Spec] = [
        {"calculate": f"indexof({list(parts)}, datum.part)", "as": "place"},
        {"window": [{"op": "sum", "field": "value", "as": "end"}], "sort": [{"field": "place"}], "groupby": _BAR},
        {"calculate": "datum.end - datum.value", "as": "start"},
    ]
    chart = rows_chart([bars, only("isValid(datum.missing)", remark("missing"))])
    return in_panels(chart, 5, transform=stacked, foot=title)


def curves(x: Spec, y: Spec, interpolate: str = "linear", transform: Sequence[Spec] = ()) -> Spec:
    """A panel for each curve, in the fields that `number_axis` names. A row that `is_marked` is a dot beside it.

    The other panels' curves stand behind in grey, for comparison.
    """
    line = {"type": "line", "interpolate": interpolate, "strokeJoin": "round", "strokeCap": "round"}
    others = {
        "data": {"name": ROWS},
        "mark": line | {"color": FAINT, "strokeWidth": 0.7},
        "encoding": {"order": {"value": None}, "detail": {"field": "panel"}},
    }
    own = {"mark": line | {"color": ACCENT, "strokeWidth": 1.6}, "encoding": {"order": {"value": None}, **HOVER}}
    layers = [only("!datum.is_marked", others), only("!datum.is_marked", own), only("datum.is_marked", dot())]
    side = y["axis"]["title"]
    side = {"expr": wrapped(side["expr"] if isinstance(side, dict) else repr(side), 24)}
    encoding = {"x": x | {"axis": x["axis"] | {"title": None}}, "y": y | {"axis": y["axis"] | {"title": side}}}
    chart = {"width": 112, "height": 104, "encoding": encoding, "layer": layers}
    return in_panels(chart, 5, 22, transform, foot=x["axis"]["title"])
