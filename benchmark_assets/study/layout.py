"""How a search's files are read."""

from typing import Literal

from benchmark_assets.study.section import Section

DIRECT_FORMATS = ("hmmscan", "hmmsearch", "interproscan", "calls")


class Layout(Section):
    """How to read a search's files."""

    format: Literal["phmmer", "jackhmmer", "blast", "table", "hmmscan", "hmmsearch", "interproscan", "calls"]
    columns: list[str] | dict[str, str] | None = None
    score: str | None = None
    lower_is_better: bool | None = None
    zero_based: bool = False
