"""The axes that divide true annotations into strata. A new one is an entry of `AXES`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from benchmark_assets.study.reference import TruthSet

ALL = ("all", "all")
SUBSET = "subset"


@dataclass(frozen=True)
class Axis:
    name: str
    title: str
    description: str
    trait: str | None = None  # The column of `annotation_traits.sql` that it divides.
    # Each bin's lower edge, ascending. Without any, each value of the trait is a bin.
    bins: Mapping[str, float] = field(default_factory=dict)
    without_value: str | None = None  # The bin of an annotation whose trait is null, if it has one.
    applies: Callable[[TruthSet, str | None], bool] = lambda truth, relative: True


AXES = {
    axis.name: axis
    for axis in (
        Axis("all", "All annotations", "Every true annotation of the queries."),
        Axis("feature_type", "Feature type", "The feature's key.", "family", applies=lambda t, _: t.kind == "features"),
        Axis(
            "identity",
            "Identity (%)",
            "The domain's identity to the closest one of its family in the relative.",
            "identity",
            {"0-20": 0, "20-30": 20, "30-40": 30, "40-60": 40, "60-100": 60},
            without_value="no_family",
            applies=lambda truth, relative: truth.kind == "domains" and relative is not None,
        ),
        Axis(
            "length",
            "Length (residues)",
            "The annotation's length. Up to 60 residues it is a short feature, and from 61 a domain.",
            "length",
            {"1": 1, "2-15": 2, "16-30": 16, "31-60": 31, "61-120": 61, "121-250": 121, "251+": 251},
        ),
        Axis(
            "plddt",
            "pLDDT",
            "The protein's mean AlphaFold confidence, which is low where it is disordered.",
            "plddt",
            {"0-50": 0, "50-70": 50, "70-90": 70, "90-100": 90},
        ),
        Axis(SUBSET, "The study's subsets", "A subset that the study file defines."),
    )
}


def stratum_order(axis: str, bin: str) -> tuple[int, float, str]:
    """Sorts the axes as they are listed, and the bins of each by their lower edge."""
    return list(AXES).index(axis), AXES[axis].bins.get(bin, float("inf")), bin
