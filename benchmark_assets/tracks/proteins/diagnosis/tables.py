"""What became of the annotations and calls of each tool's best settings."""

from benchmark_assets.engine.table import Int32, Table, column
from benchmark_assets.tracks.proteins.calls.tables import OfCallSet
from benchmark_assets.tracks.proteins.diagnosis.outcomes import ANNOTATION_NUMBERS, CALL_NUMBERS, OUTCOMES
from benchmark_assets.tracks.proteins.reference.tables import Located
from benchmark_assets.tracks.proteins.scores.tables import OfExperiment


class _Counted(Table):
    side: str = column("Whether true annotations or kept calls are counted.", isin=tuple(OUTCOMES))
    outcome: str = column("What became of them.", isin=tuple(ANNOTATION_NUMBERS | CALL_NUMBERS))
    n: int = column("The annotations, or the calls that pass the cutoff of Fmax on all annotations.", ge=1)
    fmax_without: float = column(
        "For an error among the calls, Fmax once all calls of that kind are removed.", nullable=True, ge=0, le=1
    )


class Outcomes(_Counted, OfCallSet, OfExperiment):
    """One row per outcome that occurs, for each tool's best setting on each relative, truth set and call set."""

    _key = ("dedup_or_raw", "side", "outcome")


class AnnotationOutcomes(Located, OfCallSet):
    """One row per true annotation of a query, for the settings in `outcomes` and those that the site compares."""

    _key = ("dedup_or_raw", "protein", "family", "start", "end")
    outcome: str = column("What became of it.", isin=tuple(ANNOTATION_NUMBERS))
    score: float = column("The score of the call that matched it, if one did.", nullable=True)


class FmaxResamples(OfCallSet):
    """One row per bootstrap resample of all annotations, for the settings that the site compares in pairs."""

    _key = ("dedup_or_raw", "resample")
    resample: Int32 = column("Its number. It draws the same protein groups for every tool and relative.", ge=0)
    fmax: float = column("Fmax on that resample.", ge=0, le=1)
