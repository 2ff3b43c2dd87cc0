"""The section of the gene-cluster track."""

from collections.abc import Iterator
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    model_validator,
)

from benchmark_assets.study.input_paths import InputPaths
from benchmark_assets.study.section import Fraction, Name, Paths, Section, as_list, require_declared


class ClusterTruth(Section):
    path: Paths
    format: Literal["mibig", "table"] = "mibig"
    statuses: Annotated[list[Literal["active", "pending", "retired"]], BeforeValidator(as_list)] = ["active"]
    record_lengths: Paths | None = None
    release: str | None = None  # Such as MIBiG's, for the methods.


class Predictions(Section):
    tool: Name
    version: str | None = None
    format: Literal["antismash", "deepbgc", "gecco", "table"] = "table"
    path: Paths
    scopes: Annotated[list[Name], BeforeValidator(as_list)] | None = None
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
                require_declared(scope, self.scopes, "scopes")
        return self

    @property
    def criteria(self) -> Criteria:
        return Criteria(**self.model_dump(include=set(Criteria.model_fields)))

    def input_paths(self) -> Iterator[InputPaths]:
        source, truth = "cluster_reference_files", self.truth
        yield InputPaths(source, "clusters.truth", truth.path, {"role": "truth"}, in_folders=("*.json",))
        if truth.record_lengths:
            yield InputPaths(source, "clusters.truth.record_lengths", truth.record_lengths, {"role": "record_lengths"})
        if self.aliases:
            yield InputPaths(source, "clusters.aliases", self.aliases, {"role": "aliases"})
        for name, paths in self.scopes.items():
            yield InputPaths(source, f"clusters.scopes.{name}", paths, {"role": "scope", "scope": name})
        for index, entry in enumerate(self.predictions):
            labels = {"tool": entry.tool, "format": entry.format, "entry": str(index)}
            yield InputPaths("prediction_files", f"clusters.predictions.{index} ({entry.tool})", entry.path, labels)
