"""The study's proteins and their true annotations."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from benchmark_assets.study.section import Amount, Count, Fraction, Name, Paths, Section, as_list


class Queries(Section):
    proteome: Paths
    accessions: Paths | None = None
    sample: Count | None = None
    seed: int = 0


class Relative(Section):
    proteome: Paths | None = None
    mya: Amount | None = None
    decoy_of: Name | None = None

    @model_validator(mode="after")
    def _has_sequences(self) -> Self:
        if not (self.proteome or self.decoy_of):
            raise ValueError("give `proteome`, a FASTA file, or `decoy_of`, the relative to shuffle")
        return self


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

    @model_validator(mode="after")
    def _clans_are_known(self) -> Self:
        if self.by == "clan" and not self.families:
            raise ValueError("`by: clan` needs `families`, the file that gives each family's clan")
        return self


def _checked(condition: str) -> str:
    # The parser is slow to load, and most studies have no condition.
    from benchmark_assets.study.conditions import as_sql

    as_sql(condition)
    return condition


class Subset(Section):
    """The annotations that meet a condition, lie on listed proteins, or both."""

    where: Annotated[str, AfterValidator(_checked)] | None = None
    proteins: Paths | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.where or self.proteins):
            raise ValueError("give a condition, `proteins: FILE`, or both `where` and `proteins`")
        return self
