"""Where a study's costs come from."""

import re
from typing import Annotated, Literal, Self

from pydantic import (
    AfterValidator,
    model_validator,
)

from benchmark_assets.study.section import (
    Amount,
    Count,
    Name,
    Paths,
    Section,
)

Stage = Literal["search", "build"]


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}") from error
    return pattern


class TaskRule(Section):
    match: Annotated[str, AfterValidator(_regular_expression)]
    tool: Name | None = None
    setting: Name | None = None
    relative: Name | None = None
    stage: Stage | None = None
    track: Name | None = None  # Needed for a tool that is in several.
    gpus: Amount | None = None
    n_queries: Count | None = None

    @model_validator(mode="after")
    def _names_tool_and_stage(self) -> Self:
        for key in ("tool", "stage"):
            if not getattr(self, key) and key not in re.compile(self.match).groupindex:
                raise ValueError(f"the rule needs a `{key}` key, or a group (?P<{key}>...) in `match`")
        return self


class ReportedCost(Section):
    tool: Name
    setting: Name | None = None
    stage: Stage = "search"
    track: Name | None = None
    core_hours: Amount | None = None
    gpu_hours: Amount | None = None
    wall_s: Amount | None = None
    peak_rss_bytes: Count | None = None
    n_relatives: Count | None = None
    n_queries: Count | None = None
    hardware: str | None = None


class Prices(Section):
    cpu_hour: Amount = 0.044625
    gpu_hour: Amount = 1.006


class Compute(Section):
    traces: Paths | None = None
    tasks: list[TaskRule] = []
    hardware: str | None = None
    reported: list[ReportedCost] = []
    prices: Prices = Prices()
