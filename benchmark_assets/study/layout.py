"""The formats of a tool's output, and what a study says about reading a search's files."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from benchmark_assets.study.section import Count, Section


@dataclass(frozen=True)
class HitFormat:
    """One value of a search's `format`."""

    syntax: Literal["blast", "table", "hmmer", "interproscan", "pfam_scan"]
    is_direct: bool = False  # The tool names families itself, without a relative.
    has_positions: bool = True
    fields: Mapping[str, int] = field(default_factory=dict)  # Where a fixed layout has each value, counted from 0.
    scores: tuple[str, ...] = ()  # The fields that it can be ranked by, the default first.

    @property
    def is_tabular(self) -> bool:
        """Whether the columns are the user's to name."""
        return not self.fields

    @property
    def names_domains_only(self) -> bool:
        return self.is_direct and not self.is_tabular


# A domain's own bits and independent E-value. A sequence search's "hmm" coordinates are on the query.
_DOMAIN = {"evalue": 12, "bits": 13}
_SEQUENCE_SEARCH = HitFormat(
    "hmmer",
    fields={"target": 0, "query": 3, "qstart": 15, "qend": 16, "tstart": 19, "tend": 20, **_DOMAIN},
    scores=("bits", "evalue"),
)
HIT_FORMATS = {
    "blast": HitFormat("blast"),
    "table": HitFormat("table"),
    "pairs": HitFormat("table", has_positions=False),
    "phmmer": _SEQUENCE_SEARCH,
    "jackhmmer": _SEQUENCE_SEARCH,
    "calls": HitFormat("table", is_direct=True),
    "hmmscan": HitFormat(
        "hmmer",
        is_direct=True,
        fields={"model": 0, "family": 1, "query": 3, "qstart": 19, "qend": 20, **_DOMAIN},
        scores=("bits", "evalue"),
    ),
    "hmmsearch": HitFormat(
        "hmmer",
        is_direct=True,
        fields={"query": 0, "model": 3, "family": 4, "qstart": 19, "qend": 20, **_DOMAIN},
        scores=("bits", "evalue"),
    ),
    "pfam_scan": HitFormat(
        "pfam_scan",
        is_direct=True,
        fields={"query": 0, "qstart": 3, "qend": 4, "family": 5, "bits": 11, "evalue": 12},
        scores=("bits", "evalue"),
    ),
    "interproscan": HitFormat(
        "interproscan",
        is_direct=True,
        fields={"query": 0, "family": 4, "qstart": 6, "qend": 7, "evalue": 8},
        scores=("evalue",),
    ),
}
# Each under our name first, then under those of BLAST and Reseek.
POSITION_NAMES = {
    "qstart": ("qstart", "qlo"),
    "qend": ("qend", "qhi"),
    "tstart": ("tstart", "sstart", "tlo"),
    "tend": ("tend", "send", "thi"),
}


class Layout(Section):
    """How to read a search's files."""

    format: Literal[tuple(HIT_FORMATS)]  # type: ignore[valid-type]
    columns: list[str] | dict[str, str] | None = None
    score: str | None = None
    lower_is_better: bool | None = None
    zero_based: bool = False
    chunks: Count | None = None
    complete: bool = False

    @property
    def hit_format(self) -> HitFormat:
        return HIT_FORMATS[self.format]

    @property
    def has_positions(self) -> bool:
        """Without them a search has only pairs, and makes no calls."""
        if isinstance(self.columns, list):
            named = {re.sub(r"[\W_]+", "", name.lower()) for name in self.columns}
            return any(named.intersection(names) for names in POSITION_NAMES.values())
        return self.hit_format.has_positions
