"""Which pairs are true, false or ignored, in terms that suit both SCOP and the protein track."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from benchmark_assets.statistics.resampling import Groups, Integers

Flags = NDArray[np.bool_]
# How closely the two proteins of a pair are related, as a small number. Each truth has its own scale.
Kinships = NDArray[np.int8]
# The kinship of a pair that is false at every level.
UNRELATED = 0
ALL = ("all", "all")


@dataclass(frozen=True, eq=False)
class Level:
    """One way to divide pairs into true, false and ignored. Its arrays have an entry for each query."""

    name: str
    definition: str
    true: tuple[int, ...]  # Kinships.
    false: tuple[int, ...]
    n_possible: Integers
    is_asked: Flags
    foldseek_extra: int | None = None  # What Foldseek's script adds to each denominator, where it has this level.


@dataclass(frozen=True, eq=False)
class Scope:
    """The queries of one stratum, at one level."""

    level: Level
    axis: str
    bin: str
    is_member: Flags
    group: Integers

    @cached_property
    def n_members(self) -> int:
        return int(self.is_member.sum())

    @cached_property
    def n_possible(self) -> int:
        return int(self.level.n_possible[self.is_member].sum())

    @cached_property
    def asked(self) -> Integers:
        return np.flatnonzero(self.is_member & self.level.is_asked)

    @cached_property
    def groups(self) -> Groups:
        return Groups(self.group[self.asked])

    @property
    def labels(self) -> dict[str, str]:
        return {"level": self.level.name, "stratum_axis": self.axis, "stratum_bin": self.bin}


@dataclass(frozen=True, eq=False)
class PairTruth:
    """A query's or a target's number is its place in `queries` or `targets`."""

    queries: pa.Array
    targets: pa.Array
    kinship: Callable[[Integers, Integers], Kinships]
    levels: Sequence[Level]
    strata: Mapping[tuple[str, str], Flags]  # Their queries, by axis and bin.
    group: Integers  # Shared by the queries that are resampled together.

    @cached_property
    def scopes(self) -> list[Scope]:
        return [
            Scope(level, axis, bin, is_member, self.group)
            for level in self.levels
            for (axis, bin), is_member in self.strata.items()
        ]
