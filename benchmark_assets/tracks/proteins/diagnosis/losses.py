"""Outcomes summed by family: what a tool misses most, and what only one of two tools finds."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from benchmark_assets.explain.explanation import Row
from benchmark_assets.statistics.resampling import Integers
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, ANNOTATION_OUTCOMES, FOUND
from benchmark_assets.tracks.proteins.reference.family_names import FamilyNames

_UNREACHABLE = ANNOTATION_NUMBERS["unreachable"]


class ByFamily:
    """For arrays that have an entry for each of these annotations."""

    def __init__(self, annotations: pa.Table, names: FamilyNames) -> None:
        self.annotations, self.names = annotations, names
        families, self._family = np.unique(annotations["family"].to_pylist(), return_inverse=True)
        self._families: list[str] = families.tolist()

    def missed(self, outcome: Integers, most: int | None = None) -> list[Row]:
        """The families with the most annotations that were reachable and not found."""
        n_outcomes = len(ANNOTATION_OUTCOMES)
        cells = np.bincount(self._family * n_outcomes + outcome, minlength=len(self._families) * n_outcomes)
        counts = cells.reshape(-1, n_outcomes)
        errors = counts.copy()
        errors[:, [FOUND, _UNREACHABLE]] = 0
        return [
            self._row(at, annotations=counts[at].sum(), found=counts[at, FOUND], missed=errors[at].sum())
            | {"mostly": ANNOTATION_OUTCOMES[errors[at].argmax()].name}
            for at in _highest(errors.sum(1), most)
        ]

    def gained(self, only_a: Integers, only_b: Integers, most: int | None = None) -> list[Row]:
        """The families of which A alone found more annotations than B alone did."""
        a, b = (np.bincount(self._family[only], minlength=len(self._families)) for only in (only_a, only_b))
        return [self._row(at, won=a[at], lost=b[at], net=a[at] - b[at]) for at in _highest(a - b, most)]

    def _row(self, at: int, **counts: np.integer) -> Row:
        family = self._families[at]
        return {"family": family, "family_name": self.names.names.get(family)} | {
            key: int(n) for key, n in counts.items()
        }


@dataclass(frozen=True)
class OnlyFound:
    """The annotations that one tool found and another did not. Each sequence has an entry for each relative."""

    own: Sequence[Integers]  # The outcome of every annotation.
    other: Sequence[Integers]
    compared: Sequence[Integers]  # The annotations of the stratum.

    @cached_property
    def annotations(self) -> list[Integers]:
        rounds = zip(self.own, self.other, self.compared, strict=True)
        return [inside[(own[inside] == FOUND) & (other[inside] != FOUND)] for own, other, inside in rounds]

    @property
    def pooled(self) -> Integers:
        return np.concatenate(self.annotations)

    @property
    def other_outcomes(self) -> Integers:
        return np.concatenate([other[only] for other, only in zip(self.other, self.annotations, strict=True)])

    def counts(self) -> list[int]:
        """By the other tool's outcome."""
        return list(np.bincount(self.other_outcomes, minlength=len(ANNOTATION_OUTCOMES)).tolist())

    def rows(self, places: pa.Table, relatives: Sequence[str | None]) -> list[Row]:
        relative = pa.array(relatives, pa.string()).take(
            np.repeat(range(len(relatives)), list(map(len, self.annotations)))
        )
        rows = (
            places.select(["protein", "family", "start", "end"]).take(self.pooled).add_column(0, "relative", relative)
        )
        return list(
            rows.append_column("other_outcome", pa.array(ANNOTATION_NUMBERS).take(self.other_outcomes)).to_pylist()
        )


def _highest(counts: Integers, most: int | None) -> list[int]:
    """Where the counts are above 0, the highest first, and equal ones in their order."""
    order = np.argsort(-counts, kind="stable")
    return list(order[counts[order] > 0][:most].tolist())
