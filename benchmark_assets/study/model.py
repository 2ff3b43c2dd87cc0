"""The study as a whole."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Self

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    Field,
    model_validator,
)

from benchmark_assets.study.clusters import Clusters
from benchmark_assets.study.compute import Compute
from benchmark_assets.study.reference import Queries, Relative, TruthSet
from benchmark_assets.study.search import Search
from benchmark_assets.study.section import Amount, Name, Paths, Section, require_declared, short_for


def _cron(schedule: str) -> str:
    try:
        if len(schedule.split()) != 5:
            raise CronSimError("Wrong number of fields")
        next(CronSim(schedule, datetime.now(UTC)))
    except (CronSimError, StopIteration) as error:
        raise ValueError(f"expected a cron schedule of five fields, such as '0 3 * * *' ({error})") from error
    return schedule


class Bootstrap(Section):
    resamples: Annotated[int, Field(ge=100, le=10_000)] = 1000
    seed: Annotated[int, Field(ge=0)] = 0


class Study(Section):
    name: Name
    queries: Annotated[Queries, short_for("proteome")] | None = None
    relatives: dict[Name, Annotated[Relative, short_for("proteome")]] = {}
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
                require_declared(truth.reachable_via, domain_sets, "truth_sets of kind domains")
        for search in self.searches:
            if search.relative:
                require_declared(search.relative, self.relatives, "relatives")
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
