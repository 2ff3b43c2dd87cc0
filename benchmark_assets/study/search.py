"""One entry of a study's `searches`."""

from typing import Any, Literal, Self

from pydantic import (
    model_validator,
)

from benchmark_assets.study.layout import DIRECT_FORMATS, Layout
from benchmark_assets.study.section import Count, Name, Paths

DEFAULT_SETTING = "default"


class Search(Layout):
    """One entry of `searches`: a tool's files, or a baseline that the platform runs."""

    tool: Name
    version: str | None = None
    path: Paths | None = None
    setting: Name | None = None
    relative: Name | None = None
    dedup: bool = True
    chunks: Count | None = None
    complete: bool = False
    cutoff: float | None = None
    run: Literal["phmmer", "jackhmmer", "hmmscan", "mmseqs2", "diamond"] | None = None
    settings: dict[Name, list[str]] | None = None
    hmms: Paths | None = None

    @model_validator(mode="before")
    @classmethod
    def _format_of_baseline(cls, given: Any) -> Any:
        if isinstance(given, dict) and (run := given.get("run")):
            return {"format": run if run in ("phmmer", "jackhmmer", "hmmscan") else "blast", **given}
        return given

    @model_validator(mode="after")
    def _keys_agree(self) -> Self:
        is_tabular = self.format in ("blast", "table", "calls")
        captured = [key for key in ("setting", "relative") if any(f"{{{key}}}" in str(p) for p in self.path or ())]
        for is_wrong, problem in (
            (bool(self.path) == bool(self.run), "give either `path`, for a tool's output, or `run`, for a baseline"),
            (self.settings and not self.run, "`settings` goes with `run`; for files, use {setting} in `path`"),
            (self.settings and self.setting, "give `setting` or `settings`, not both"),
            (
                any(getattr(self, key) for key in captured),
                "give `setting` and `relative` either as keys or in `path`, not in both ways",
            ),
            (
                self.lower_is_better and (self.run or not (is_tabular or self.format == "interproscan")),
                "baselines and HMMER's tables are ranked by bits, of which more is better: remove `lower_is_better`",
            ),
            (bool(self.hmms) != (self.run == "hmmscan"), "`run: hmmscan` and `hmms: FILE` go together"),
            (self.is_direct and self.relative, f"a tool of format {self.format} has no relative"),
            (
                (self.run or not is_tabular) and (self.columns or self.score or self.zero_based),
                "`columns`, `score` and `zero_based` go with files of format blast, table or calls",
            ),
            (
                self.columns and isinstance(self.columns, list) != (self.format == "blast"),
                "`columns` is a list for format blast, and a mapping from our names to the file's for a table",
            ),
        ):
            if is_wrong:
                raise ValueError(problem)
        return self

    @property
    def is_direct(self) -> bool:
        """Whether the tool names families itself, without a relative."""
        return self.format in DIRECT_FORMATS

    @property
    def layout(self) -> Layout:
        return Layout(**self.model_dump(include=set(Layout.model_fields)))
