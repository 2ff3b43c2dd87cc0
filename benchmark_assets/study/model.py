"""The study as a whole."""

from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Self

from cronsim import CronSim, CronSimError
from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    model_validator,
)

from benchmark_assets.study.clusters import Clusters
from benchmark_assets.study.compute import Compute
from benchmark_assets.study.homology import Homology
from benchmark_assets.study.input_paths import InputPaths, search_paths
from benchmark_assets.study.reference import Queries, Relative, Subset, TruthSet
from benchmark_assets.study.search import Search
from benchmark_assets.study.section import Amount, Name, Paths, Section, require_declared, short_for

# The tracks that have a section of their own. The protein track's keys stand at the top of the study.
_TRACK_KEYS = ("clusters", "homology")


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
    model_config = ConfigDict(serialize_by_alias=True)

    name: Name
    queries: Annotated[Queries, short_for("proteome")] | None = None
    relatives_and_decoys: dict[Name, Annotated[Relative, short_for("proteome")]] = Field({}, alias="relatives")
    truth_sets: dict[Name, TruthSet] = {}
    subsets: dict[Name, Annotated[Subset, short_for("where")]] = {}
    plddt: Paths | None = None
    identity: Paths | None = None
    searches: list[Search] = []
    bootstrap: Bootstrap = Bootstrap()
    compute: Compute = Compute()
    homology: Homology | None = None
    clusters: Clusters | None = None
    schedule: Annotated[str, AfterValidator(_cron)] = "0 3 * * *"
    settle_seconds: Amount = 60
    _file: Path = Path("study.yaml")

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        if self.queries or self.truth_sets or self.searches or self.subsets or not self._track_sections:
            for key in ("queries", "truth_sets", "searches"):
                if not getattr(self, key):
                    others = " or ".join(_TRACK_KEYS)
                    raise ValueError(f"`{key}` is missing: a study has queries, truth_sets and searches, or {others}")
        domain_sets = [name for name, truth in self.truth_sets.items() if truth.kind == "domains"]
        for name, truth in self.truth_sets.items():
            if (truth.kind == "features") != bool(truth.reachable_via):
                raise ValueError(f"truth set {name!r}: `kind: features` and `reachable_via` go together")
            if truth.reachable_via:
                require_declared(truth.reachable_via, domain_sets, "truth_sets of kind domains")
        for real in self.decoys.values():
            require_declared(real, self.relatives, "relatives that are not decoys")
        for search in self.searches:
            if search.relative:
                require_declared(search.relative, self.relatives_and_decoys, "relatives")
            if not (search.is_direct or self.relatives):
                raise ValueError(f"{search.tool} searches a relative, but the study declares no `relatives`")
        return self

    @property
    def file(self) -> Path:
        """The study file. Paths in the study are relative to its folder."""
        return self._file

    @property
    def relatives(self) -> dict[str, Relative]:
        """Those that are scored. A decoy is only searched."""
        return {name: relative for name, relative in self.relatives_and_decoys.items() if not relative.decoy_of}

    @property
    def decoys(self) -> dict[str, str]:
        """The relative that each decoy stands in for."""
        return {name: decoy.decoy_of for name, decoy in self.relatives_and_decoys.items() if decoy.decoy_of}

    @property
    def has_domains(self) -> bool:
        return self.queries is not None

    @property
    def has_baselines(self) -> bool:
        return any(search.run for search in self.all_searches)

    @property
    def searches_by_track(self) -> dict[str | None, list[Search]]:
        """By the key of their track's section, which is None for the protein track."""
        sections = [(None, self), *self._track_sections.items()]
        return {track: section.searches for track, section in sections if hasattr(section, "searches")}

    @property
    def all_searches(self) -> list[Search]:
        """A file's `entry` label is its search's place in this list."""
        return [search for searches in self.searches_by_track.values() for search in searches]

    def input_paths(self) -> Iterator[InputPaths]:
        yield from self._reference_paths()
        first_entry = 0
        for track, searches in self.searches_by_track.items():
            yield from search_paths(searches, track, first_entry)
            first_entry += len(searches)
        if self.compute.traces:
            yield InputPaths("trace_files", "compute.traces", self.compute.traces, {})
        for section in self._track_sections.values():
            yield from section.input_paths()

    @property
    def _track_sections(self) -> dict[str, Any]:
        return {key: section for key in _TRACK_KEYS if (section := getattr(self, key))}

    def _reference_paths(self) -> Iterator[InputPaths]:
        if self.queries:
            yield InputPaths("fasta_files", "queries", self.queries.proteome, {"role": "proteome", "relative": None})
            if self.queries.accessions:
                yield InputPaths("fasta_files", "queries.accessions", self.queries.accessions, {"role": "accessions"})
        for name, relative in self.relatives_and_decoys.items():
            if relative.proteome:
                labels = {"role": "proteome", "relative": name}
                yield InputPaths("fasta_files", f"relatives.{name}", relative.proteome, labels)
        for name, truth in self.truth_sets.items():
            for file in truth.files:
                labels = {"truth_set": name, "format": file.format}
                yield InputPaths("truth_files", f"truth_sets.{name}", file.path, labels)
            if truth.families:
                labels = {"truth_set": name, "format": "families"}
                yield InputPaths("truth_files", f"truth_sets.{name}.families", truth.families, labels)
        for name, subset in self.subsets.items():
            if subset.proteins:
                labels = {"role": "subset", "subset": name}
                yield InputPaths("fasta_files", f"subsets.{name}.proteins", subset.proteins, labels)
        if self.plddt:
            models = ("*.pdb", "*.pdb.gz", "*.cif", "*.cif.gz", "*.tar")
            yield InputPaths("plddt_files", "plddt", self.plddt, {}, in_folders=models)
        if self.identity:
            yield InputPaths("identity_files", "identity", self.identity, {"relative": None}, is_per_relative=True)
