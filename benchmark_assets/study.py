"""What a study file may say."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    Tag,
    model_validator,
)

from benchmark_assets.errors import near_match

DEFAULT_SETTING = "default"
DIRECT_FORMATS = ("hmmscan", "hmmsearch", "interproscan", "calls")


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _regular_expression(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}") from error
    return pattern


def _cron(schedule: str) -> str:
    try:
        if len(schedule.split()) != 5:
            raise CronSimError("Wrong number of fields")
        next(CronSim(schedule, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"expected a cron schedule of five fields, such as '0 3 * * *' ({error})") from error
    return schedule


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        for key in given:
            if key not in cls.model_fields:
                hint = near_match(key, cls.model_fields) or f" (the keys here are {', '.join(cls.model_fields)})"
                raise ValueError(f"unknown key {key!r}{hint}")
        return {key: value for key, value in given.items() if value is not None}


class Remote(Section):
    """A reference file to download, or one member of a downloaded archive."""

    url: Annotated[str, Field(pattern=r"^(https?|ftp)://")]
    sha256: Annotated[str, Field(pattern=r"^[0-9a-fA-F]{64}$"), AfterValidator(str.lower)] | None = None
    member: str | None = None


Name = Annotated[str, Field(min_length=1, max_length=200)]
Location = Annotated[
    Annotated[Annotated[str, Field(min_length=1)], Tag("")] | Annotated[Remote, Tag(" ")],
    Discriminator(lambda value: " " if isinstance(value, dict | Remote) else ""),
]
Paths = Annotated[list[Location], BeforeValidator(_as_list), Field(min_length=1)]
Fraction = Annotated[float, Field(gt=0, le=1)]
Amount = Annotated[float, Field(ge=0)]
Count = Annotated[int, Field(ge=1)]
Stage = Literal["search", "build"]


def _short_for(key: str) -> BeforeValidator:
    """Lets a path stand for a section that holds nothing but that path."""
    return BeforeValidator(
        lambda value: {key: value} if isinstance(value, str | list) or "url" in (value or ()) else value
    )


class Queries(Section):
    proteome: Paths
    accessions: Paths | None = None
    sample: Count | None = None
    seed: int = 0


class Relative(Section):
    proteome: Paths
    mya: Amount | None = None


class TruthFile(Section):
    path: Paths
    format: Literal["pfam_regions", "pfam_proteome", "interproscan", "stockholm", "swissprot", "table"]


class TruthSet(Section):
    files: Annotated[list[TruthFile], BeforeValidator(_as_list), Field(min_length=1)]
    kind: Literal["domains", "features"] = "domains"
    reachable_via: Name | None = None
    release: str | None = None


class Layout(Section):
    """How to read a search's files."""

    format: Literal["phmmer", "jackhmmer", "blast", "table", "hmmscan", "hmmsearch", "interproscan", "calls"]
    columns: list[str] | dict[str, str] | None = None
    score: str | None = None
    lower_is_better: bool | None = None
    zero_based: bool = False


class Search(Layout):
    """One entry of `searches`: a tool's files, or a baseline that the platform runs."""

    tool: Name
    version: str | None = None
    path: Paths | None = None
    setting: Name | None = None
    relative: Name | None = None
    dedup: bool = True
    chunks: Count | None = None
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


class Bootstrap(Section):
    resamples: Annotated[int, Field(ge=100, le=10_000)] = 1000
    seed: Annotated[int, Field(ge=0)] = 0


class TaskRule(Section):
    match: Annotated[str, AfterValidator(_regular_expression)]
    tool: Name | None = None
    setting: Name | None = None
    relative: Name | None = None
    stage: Stage | None = None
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


class ClusterTruth(Section):
    path: Paths
    format: Literal["mibig", "table"] = "mibig"
    statuses: Annotated[list[Literal["active", "pending", "retired"]], BeforeValidator(_as_list)] = ["active"]
    record_lengths: Paths | None = None


class Predictions(Section):
    tool: Name
    version: str | None = None
    format: Literal["antismash", "deepbgc", "gecco", "table"] = "table"
    path: Paths
    scopes: Annotated[list[Name], BeforeValidator(_as_list)] | None = None
    detector: Name | None = None  # The one to score, of a DeepBGC run with several.

    @model_validator(mode="after")
    def _detector_is_deepbgcs(self) -> Self:
        if self.detector and self.format != "deepbgc":
            raise ValueError("`detector` goes with format deepbgc")
        return self


class Criteria(Section):
    """When a prediction matches a known cluster."""

    min_cluster_frac: Fraction = 0.5
    min_prediction_frac: Annotated[float, Field(ge=0, le=1)] = 0.0
    reciprocal_frac: Fraction = 0.5
    min_p_bgc: float = 0.0
    max_listed_ids: Annotated[int, Field(ge=0)] = 1000


class Clusters(Criteria):
    truth: ClusterTruth
    aliases: Paths | None = None
    scopes: dict[Name, Paths] = {}
    predictions: Annotated[list[Predictions], Field(min_length=1)]

    @model_validator(mode="after")
    def _scopes_are_declared(self) -> Self:
        for entry in self.predictions:
            for scope in entry.scopes or ():
                _require_declared(scope, self.scopes, "scopes")
        return self


class Study(Section):
    name: Name
    queries: Annotated[Queries, _short_for("proteome")] | None = None
    relatives: dict[Name, Annotated[Relative, _short_for("proteome")]] = {}
    truth_sets: dict[Name, TruthSet] = {}
    plddt: Paths | None = None
    identity: Paths | None = None
    searches: list[Search] = []
    bootstrap: Bootstrap = Bootstrap()
    compute: Compute = Compute()
    clusters: Clusters | None = None
    schedule: Annotated[str, AfterValidator(_cron)] = "0 3 * * *"
    settle_seconds: Amount = 60
    _file: Path = Path("study.yaml")

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if self.queries or self.truth_sets or self.searches or not self.clusters:
            for key in ("queries", "truth_sets", "searches"):
                if not getattr(self, key):
                    raise ValueError(f"`{key}` is missing: a study has queries, truth_sets and searches, or clusters")
        domain_sets = [name for name, truth in self.truth_sets.items() if truth.kind == "domains"]
        for name, truth in self.truth_sets.items():
            if (truth.kind == "features") != bool(truth.reachable_via):
                raise ValueError(f"truth set {name!r}: `kind: features` and `reachable_via` go together")
            if truth.reachable_via:
                _require_declared(truth.reachable_via, domain_sets, "truth_sets of kind domains")
        for search in self.searches:
            if search.relative:
                _require_declared(search.relative, self.relatives, "relatives")
            if not (search.is_direct or self.relatives):
                raise ValueError(f"{search.tool} searches a relative, but the study declares no `relatives`")
        return self

    @property
    def file(self) -> Path:
        """The study file. Paths in the study are relative to its folder."""
        return self._file

    @property
    def has_domains(self) -> bool:
        return self.queries is not None

    @property
    def has_baselines(self) -> bool:
        return any(search.run for search in self.searches)


def _require_declared(name: str, declared: dict[str, Any] | list[str], section: str) -> None:
    if name not in declared:
        raise ValueError(f"{name!r} is not among the {section}{near_match(name, declared)}")
