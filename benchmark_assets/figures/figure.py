"""A figure, and how its rows and words are put into its definition. `figure.js` does the same in a page."""

import math
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, field, replace
from string import Formatter
from typing import Any

Spec = dict[str, Any]
Row = dict[str, Any]

ROWS = "rows"
# A lone panel is this many times as wide as one of a full row, at most.
MAX_WIDENING = 3.5


@dataclass(frozen=True)
class Figure:
    """The title and the sentences may hold `{words}`.

    A sentence is left out when one of its words is empty or False. A word that is True only lets it stand.
    """

    name: str  # Of its files.
    title: str
    sentences: Sequence[str]
    spec: Spec  # Without data, from `charts`. Its expressions may use `words.NAME`.
    rows: Sequence[Row] = ()
    words: Mapping[str, Any] = field(default_factory=dict)

    def of(self, rows: Iterable[Row], *, subject: str, **words: Any) -> Figure:
        """With its data. The subject names the experiment and the filters."""
        return replace(self, rows=list(rows), words={"subject": subject, **words})

    def for_page(self) -> dict[str, Any]:
        """What `drawFigure` takes, as does the attribute `data-figure` of an element."""
        return vars(self)

    @property
    def heading(self) -> str:
        return self.title.format_map(self.words)

    @property
    def caption(self) -> str:
        return worded(self.sentences, self.words)

    def filled(self, *, is_captioned: bool = True) -> Spec:
        """The whole Vega-Lite specification."""
        spec = deepcopy(self.spec)
        if "facet" in spec:
            n_panels = len({row.get("panel") for row in self.rows})
            columns = math.ceil(n_panels / math.ceil(n_panels / spec["columns"]))
            panel, widening = spec["spec"], min(spec["columns"] / columns, MAX_WIDENING)
            panel["width"] *= widening
            # A panel of rows is as high as they need.
            if isinstance(panel.get("height"), int):
                panel["height"] *= math.sqrt(widening)
            spec["columns"] = columns
        if not is_captioned:
            del spec["title"]
        words = {**self.words, "heading": self.heading, "caption": self.caption}
        return spec | {"params": [{"name": "words", "value": words}], "datasets": {ROWS: list(self.rows)}}


def worded(sentences: Iterable[str], words: Mapping[str, Any]) -> str:
    """The sentences that apply, with their words put in."""
    texts = {name: "" if word is True else word for name, word in words.items() if word}
    return " ".join(
        sentence.format_map(texts)
        for sentence in sentences
        if all(name in texts for _, name, _, _ in Formatter().parse(sentence) if name)
    )
