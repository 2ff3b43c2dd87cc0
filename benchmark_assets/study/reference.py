"""The study's proteins and their true annotations."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    Field,
)

from benchmark_assets.study.section import Amount, Count, Fraction, Name, Paths, Section, as_list


class Queries(Section):
    proteome: Paths
    accessions: Paths | None = None
    sample: Count | None = None
    seed: int = 0


class Relative(Section):
    proteome: Paths
    mya: Amount | None = None
    decoy_of: Name | None = None


class TruthFile(Section):
    path: Paths
    format: Literal["pfam_regions", "pfam_proteome", "interproscan", "stockholm", "swissprot", "table"]


class TruthSet(Section):
    files: Annotated[list[TruthFile], BeforeValidator(as_list), Field(min_length=1)]
    kind: Literal["domains", "features"] = "domains"
    reachable_via: Name | None = None
    release: str | None = None
    families: Paths | None = None
    by: Literal["family", "clan"] = "family"
    min_iou: Fraction = 0.5
