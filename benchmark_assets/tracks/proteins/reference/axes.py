"""The axes that divide true annotations into strata. A new one is an entry of `AXES`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from benchmark_assets.errors import UsageError, listed, near_match

ALL = ("all", "all")
SUBSET = "subset"
# Pages grey out a stratum that has fewer.
MIN_ANNOTATIONS = 30


@dataclass(frozen=True)
class Axis:
    name: str
    title: str
    label: str  # For the axis of a plot.
    meaning: str
    trait: str | None = None  # The column of `annotation_traits.sql` that it divides.
    # Each bin's lower edge, ascending. Without any, each value of the trait is a bin.
    bins: Mapping[str, float] = field(default_factory=dict)
    bin_title: Callable[[str], str] = str
    without_value: str | None = None  # The bin of an annotation whose trait is null, if it has one.
    kind: str | None = None  # The one kind of truth set that has it.
    needs_relative: bool = False

    def applies(self, kind: str, relative: str | None) -> bool:
        return self.kind in (None, kind) and bool(relative or not self.needs_relative)


def _dashed(bin: str) -> str:
    return bin.replace("-", "–")


_AXES = (
    Axis(
        "all",
        "All",
        "All annotations",
        "Every true annotation of the queries.",
        bin_title=lambda bin: "all annotations",
    ),
    Axis(
        "feature_type",
        "Feature type",
        "Feature type",
        "The kind of feature, such as an active site or a repeat.",
        trait="family",
        kind="features",
    ),
    Axis(
        "identity",
        "Identity",
        "Identity to the closest domain (%)",
        "The domain's identity to the closest one of its family in the relative.",
        trait="identity",
        bins={"0-20": 0, "20-30": 20, "30-40": 30, "40-60": 40, "60-100": 60},
        bin_title=lambda bin: "family absent" if bin == "no_family" else f"{_dashed(bin)}%",
        without_value="no_family",
        kind="domains",
        needs_relative=True,
    ),
    Axis(
        "length",
        "Length",
        "Annotation length (residues)",
        "The annotation's length: up to 60 residues it is a short feature, and from 61 a domain.",
        trait="length",
        bins={"1": 1, "2-15": 2, "16-30": 16, "31-60": 31, "61-120": 61, "121-250": 121, "251+": 251},
        bin_title=lambda bin: "1 residue" if bin == "1" else f"{_dashed(bin)} residues",
    ),
    Axis(
        "plddt",
        "pLDDT",
        "Mean pLDDT",
        "The protein's mean AlphaFold confidence, which is low where it is disordered.",
        trait="plddt",
        bins={"0-50": 0, "50-70": 50, "70-90": 70, "90-100": 90},
        bin_title=_dashed,
    ),
    Axis(SUBSET, "Own subset", "The study's own subsets", "The annotations that the study file picks out by name."),
)
AXES = {axis.name: axis for axis in _AXES}


def stratum_order(axis: str, bin: str) -> tuple[int, float, str]:
    """Sorts the axes as they are listed, and the bins of each by their lower edge."""
    return list(AXES).index(axis), AXES[axis].bins.get(bin, float("inf")), bin


def stratum_named(typed: str, strata: Iterable[tuple[str, str]]) -> tuple[str, str]:
    """The axis and bin of `all` or AXIS=BIN."""
    names = {f"{axis}={bin}": (axis, bin) for axis, bin in sorted(strata, key=lambda each: stratum_order(*each))}
    if (name := "all=all" if typed == "all" else typed) not in names:
        raise UsageError(
            f"There is no --stratum {typed!r} here{near_match(typed, names)}. "
            f"Those with annotations are: {listed(names, 50)}."
        )
    return names[name]
