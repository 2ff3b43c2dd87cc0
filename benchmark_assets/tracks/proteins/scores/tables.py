"""The scores of the protein track, and what is ranked and reported from them."""

from benchmark_assets.engine.table import Table, column
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS, OfCallSet, OfSearch
from benchmark_assets.tracks.proteins.reference.tables import OfProteome, OfRelative, OfTruthSet


class OfStratum(Table):
    stratum_axis: str = column(
        "What the annotations are divided by: all, length, plddt, identity, feature_type or subset."
    )
    stratum_bin: str = column("The bin on that axis.")


class Curves(OfStratum, OfCallSet):
    """One row per stratum and score cutoff: the precision and recall from which Fmax is taken."""

    _key = ("truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin", "cutoff")
    cutoff: float = column("Calls at least this good are kept. In the tool's own unit.")
    n_kept: int = column("The calls that are kept.", ge=1)
    precision: float = column("Mean of correct / kept calls, over the proteins that have a kept call.", ge=0, le=1)
    recall: float = column("Mean of found / true annotations, over the stratum's proteins.", ge=0, le=1)
    f: float = column("The harmonic mean of precision and recall.", ge=0, le=1)


class Measured(Table):
    metric: str = column("The metric's name.")
    value: float = column("Null when it is undefined, and the note says why.", nullable=True)
    ci_low: float = column("Lower end of the 95% bootstrap interval.", nullable=True, ge=0, le=1)
    ci_high: float = column("Upper end of the 95% bootstrap interval.", nullable=True, ge=0, le=1)
    note: str = column("Why the value or its interval is null.", nullable=True)


class Scores(Measured, OfStratum, OfCallSet):
    """One row per search, stratum and metric, including the half-sample Fmax values that rankings use."""

    _key = ("truth_set", "dedup_or_raw", "stratum_axis", "stratum_bin", "metric")


class OfExperiment(Table):
    experiment: str = column("The study's name.")


class _Dated(OfSearch, OfExperiment):
    mya: float = column("Millions of years since the relative diverged from the queries.", nullable=True, ge=0)


class Results(Measured, OfStratum, OfCallSet, OfTruthSet, _Dated):
    """One row per published score. A search that was not run has none."""


class _OfComparison(OfRelative, OfExperiment):
    dedup_or_raw: str = column("Which calls were judged.", isin=CALL_SETS)


class Rankings(OfStratum, _OfComparison):
    """One row per stratum and tool, at its best setting. Direct tools are ranked among themselves."""

    _key = ("dedup_or_raw", "stratum_axis", "stratum_bin", "tool")
    tool: str = column("The tool's name in the study.")
    best_setting: str = column("The setting with the highest Fmax in this stratum.")
    n_settings: int = column("How many settings were tried.", ge=1)
    fmax: float = column("The best setting's Fmax.", ge=0, le=1)
    rank: int = column("1 for the leader. Tools with equal Fmax share a rank.", ge=1)
    gap_to_leader: float = column("The leader's Fmax less this tool's.", ge=0, le=1)
    gap_ci_low: float = column("Lower end of the gap's 95% interval, which holds for all tools at once.", nullable=True)
    gap_ci_high: float = column("Upper end of that interval.", nullable=True)
    is_distinguishable: bool = column("The interval excludes 0: the tool is worse than the leader.", nullable=True)
    cross_fitted_fmax: float = column(
        "Fmax on one half of the protein groups, of the setting that is best on the other; the mean of both ways. "
        "Null under 30 groups.",
        nullable=True,
        ge=0,
        le=1,
    )
    note: str = column("Why the interval is null.", nullable=True)


class Coverage(OfCallSet, OfExperiment):
    """One row per search, truth set and call set that the study could have: scored, or why it was not."""

    _key = ("tool", "setting", "relative", "truth_set", "dedup_or_raw")
    status: str = column("Whether it has scores.", isin=("scored", "not_run", "refused"))
    reason: str = column("Why it has none.", nullable=True)
    version: str = column("The tool's version.", nullable=True)
    n_hits: int = column("The search's hits that fit the study.", nullable=True, ge=0)
    n_queries_hit: int = column("The queries that have a hit.", nullable=True, ge=0)
    n_targets_hit: int = column("The relative's proteins that are hit. Null for direct tools.", nullable=True, ge=0)
    share_without_call: float = column("The share of the hits that carry no annotation.", nullable=True, ge=0, le=1)
    outlier: str = column("How it falls far short of the other searches of its relative, if it does.", nullable=True)


class ProteomeCoverage(OfProteome, OfExperiment):
    """One row per truth set and proteome: how much of the proteome it annotates."""

    _key = ("truth_set", "relative")
    n_proteins: int = column("The study's queries, or the relative's proteins.", ge=1)
    n_annotated: int = column("Those that have an annotation.", ge=0)
    annotated_share: float = column("n_annotated / n_proteins.", ge=0, le=1)
    outlier: str = column("How it falls far short of the other proteomes, if it does.", nullable=True)


class FlawlessScores(OfTruthSet):
    """One row per truth set and call set: the Fmax of aligning each query whole to an annotated copy of itself."""

    _key = ("dedup_or_raw",)
    dedup_or_raw: str = column("Which calls were judged.", isin=CALL_SETS)
    fmax: float = column("On all annotations.", ge=0, le=1)
