"""The section of the homology track: SCOP domains, searched all against all."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from benchmark_assets.study.input_paths import InputPaths
from benchmark_assets.study.search import Search
from benchmark_assets.study.section import Paths, Section


def _compares_domains(search: Search) -> Search:
    if search.is_direct:
        raise ValueError(f"a tool of format {search.format} names families, and this track scores pairs of domains")
    if search.relative:
        raise ValueError("the domains are searched against themselves: remove `relative`")
    if search.cutoff is not None or not search.dedup:
        raise ValueError("`cutoff` and `dedup` are about calls, and this track scores pairs: remove them")
    return search


class Homology(Section):
    domains: Paths | None = None
    classes: Paths | None = None
    searches: Annotated[list[Annotated[Search, AfterValidator(_compares_domains)]], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_domains(self) -> Self:
        if not (self.domains or self.classes):
            raise ValueError("give `classes`, a table of domains and their classes, or `domains`, an ASTRAL FASTA file")
        if not self.domains and any(search.run for search in self.searches):
            raise ValueError("`run` needs the sequences: give `domains`, a FASTA file")
        return self

    def input_paths(self) -> Iterator[InputPaths]:
        for role, paths in (("domains", self.domains), ("classes", self.classes)):
            if paths:
                yield InputPaths("scop_files", f"homology.{role}", paths, {"role": role})
