"""The kinds of chart. They name things in rows and panels, never by colour, so that they hold 15 by 15.

A row's `panel` is the heading of its small multiple, and `detail` a second line of that heading, such as its n.
Rows and panels stand in the order in which they first come. `hover` is what a page shows at a mark.
"""

from benchmark_assets.figures.figure import ROWS, Spec

INK, MUTED, FAINT, ACCENT = "#1d2733", "#5c6876", "#d3d8de", "#0b62a4"
# Okabe and Ito's, for the few parts of a whole.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#999999", "#222222")
# The export has Liberation Sans built in, and the others are as wide.
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"
FONT_SIZE = 10
LINE = 11
NAME_LETTERS = 36
PANEL_LETTERS = 16
CAPTION_LETTERS = 118

_TEXT = {"labelFontSize": FONT_SIZE, "titleFontSize": FONT_SIZE, "labelColor": INK, "titleColor": INK, "labelLimit": 0}
_CONFIG = {
    "font": FONT,
    "background": "white",
    "padding": 8,
    "view": {"stroke": None},
    "facet": {"spacing": {"row": 12, "column": 16}},
    "axis": {**_TEXT, "titleFontWeight": "normal", "gridColor": "#eceff2", "domainColor": MUTED, "tickColor": MUTED},
    "header": _TEXT,
    "legend": _TEXT,
    "text": {"fontSize": FONT_SIZE, "color": INK, "lineHeight": LINE},
}
HOVER = {"tooltip": {"field": "hover"}}


def word(name: str) -> Spec:
    """In place of a text, such as an axis's title: one of the figure's words."""
    return {"expr": f"words.{name}"}


def wrapped(text: str, letters: int) -> str:
    """An expression for the lines of a text. They break after a space or a joining sign, if there is one."""
    line = rf"(.{{1,{letters}}}$|.{{1,{letters}}}[ _/-]|.{{1,{letters}}}[.]|.{{{letters}}})"
    return rf"slice(split(replace('' + ({text}), regexp('{line}', 'g'), '$1\n'), '\n'), 0, -1)"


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


def in_panels(chart: Spec, columns: int, letters: int = PANEL_LETTERS, transform: tuple[Spec, ...] = ()) -> Spec:
    """The chart once for each panel. Its width is that of one panel in a full row."""
    lines = f"join({wrapped('datum.panel', letters)}, '\\n')"
    heading = f"(datum.panel ? {lines} : '') + (datum.detail ? '\\n' + datum.detail : '')"
    header = {"labelExpr": "split(datum.value, '\\n')", "labelLineHeight": LINE, "labelPadding": 4, "title": None}
    return framed(
        {
            "transform": [
                {"window": [{"op": "row_number", "as": "position"}]},
                {"joinaggregate": [{"op": "min", "field": "position", "as": "name_position"}], "groupby": ["name"]},
                {"calculate": heading, "as": "heading"},
                *transform,
            ],
            "facet": {"field": "heading", "sort": {"field": "position", "op": "min"}, "header": header},
            "columns": columns,
            "spec": chart,
        }
    )


def name_axis() -> Spec:
    """The encoding of rows by their `name`."""
    axis = {"title": None, "ticks": False, "domain": False, "grid": True, "labelPadding": 6}
    return {"field": "name", "type": "nominal", "sort": {"field": "name_position", "op": "min"}, "axis": axis}


def number_axis(field: str, title: str | Spec, **scale: object) -> Spec:
    axis = {"title": title, "tickCount": 3, "labelOverlap": True, "labelSeparation": 4, "labelFlush": False}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis}


def dot(**encoding: Spec) -> Spec:
    """Hollow where the row `is_small`."""
    fill = {"condition": {"test": "datum.is_small", "value": "white"}, "value": ACCENT}
    return {
        "mark": {"type": "point", "size": 26, "stroke": ACCENT, "strokeWidth": 1.2, "opacity": 1},
        "encoding": {"fill": fill, **HOVER, **encoding},
    }


def only(test: str, layer: Spec) -> Spec:
    return {**layer, "transform": [{"filter": test}, *layer.get("transform", [])]}


def dot_rows(title: str | Spec, **scale: object) -> Spec:
    """A row for each `name`: a dot at `value` and a bar from `low` to `high`, or else the words in `missing`.

    `scale` is Vega-Lite's, such as `domain=[0, 1]` or `type="log"`.
    """
    x = number_axis("value", title, **scale)
    bar = {
        "mark": {"type": "rule", "color": ACCENT, "strokeWidth": 1.2},
        "encoding": {"x": x | {"field": "low"}, "x2": {"field": "high"}},
    }
    missing = {
        "mark": {"type": "text", "align": "left", "color": MUTED, "fontStyle": "italic", "fontSize": FONT_SIZE - 1},
        "encoding": {"x": {"value": 3}, "text": {"field": "missing"}, **HOVER},
    }
    layers = [
        only("isValid(datum.low)", bar),
        only("isValid(datum.value)", dot(x=x)),
        only("!isValid(datum.value) && isValid(datum.missing)", missing),
    ]
    return in_panels({"width": 84, "height": {"step": 13}, "encoding": {"y": name_axis()}, "layer": layers}, columns=5)


def stacked_rows(title: str | Spec, parts: list[str], **scale: object) -> Spec:
    """A row for each `name`: a bar of the `value` of each `part`, in the order of `parts`."""
    legend = {"title": None, "orient": "bottom", "columns": 3, "symbolType": "square"}
    encoding = {
        "y": name_axis(),
        "x": number_axis("value", title, **scale),
        "color": {"field": "part", "scale": {"domain": parts, "range": list(COLOURS)}, "legend": legend},
        "order": {"field": "part_position"},
        **HOVER,
    }
    chart = {"width": 84, "height": {"step": 13}, "mark": "bar", "encoding": encoding}
    return in_panels(chart, 5, transform=({"calculate": f"indexof({parts}, datum.part)", "as": "part_position"},))


def curves(x: Spec, y: Spec, interpolate: str = "linear") -> Spec:
    """A panel for each curve, in the fields that `number_axis` names. A row that `is_marked` is a dot beside it.

    The other panels' curves stand behind in grey, for comparison.
    """
    line = {"type": "line", "interpolate": interpolate, "strokeJoin": "round"}
    others = {
        "data": {"name": ROWS},
        "mark": line | {"color": FAINT, "strokeWidth": 0.7},
        "encoding": {"order": {"value": None}, "detail": {"field": "panel"}},
    }
    own = {"mark": line | {"color": ACCENT, "strokeWidth": 1.6}, "encoding": {"order": {"value": None}, **HOVER}}
    layers = [only("!datum.is_marked", others), only("!datum.is_marked", own), only("datum.is_marked", dot())]
    return in_panels({"width": 112, "height": 104, "encoding": {"x": x, "y": y}, "layer": layers}, 5, letters=22)
