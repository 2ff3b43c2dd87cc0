"""The tables of the homology track."""

from benchmark_assets.engine.table import Int32, Table, column
from benchmark_assets.inputs.tables import Files

LEVELS = ("family", "superfamily", "fold", "homologues")


class ScopFiles(Files):
    """One row per file of SCOP domains or of their classes."""


class ScopDomains(Table):
    """One row per domain that has a class. Each is both a query and a target."""

    _key = ("protein",)
    protein: str = column("The domain's name.")
    scop_class: str = column("Its class.fold.superfamily.family.", str_matches=r"^\w+(\.\w+){3}$")
    sequence: str = column("Its residues, if the FASTA file has them.", nullable=True)
    position: Int32 = column("Its record's place in the FASTA files, from 0.", ge=0, nullable=True)


class _OfSetting(Table):
    tool: str = column("The tool's name in the study.")
    setting: str = column("The tool's setting.")


class _Pair(Table):
    query: str = column("The query's name.")
    target: str = column("The target's name.")
    score: float = column("The best score of the pair's rows, in the tool's own unit.")


class ScopPairs(_Pair, _OfSetting):
    """One row per search and pair of SCOP domains that can affect a score: those of one fold, and the best others."""

    _key = ("query", "target")


class _Rate(Table):
    pairs_per_query: float = column("The pairs that pass, divided by the number of queries.", ge=0, nullable=True)
    note: str = column("Why the number is null, or only a lower bound.", nullable=True)


class _AtEvalue(_OfSetting):
    evalue: float = column("The E-value that the tool claims, or a lower one.", gt=0)


class ScopEvalues(_Rate, _AtEvalue):
    """One row per SCOP search that gives E-values and E-value: how many pairs of different folds reach it."""

    _key = ("evalue",)


class _OfQuery(Table):
    query: str = column("The query's name.")
    n_pairs: int = column("Its pairs that pass.", ge=1)


class ScopEvaluesByQuery(_OfQuery, _AtEvalue):
    """One row per row of scop_evalues and query that has such a pair."""

    _key = ("evalue", "query")


class _OfRelative(_OfSetting):
    relative: str = column("The relative that was searched.")
    truth_set: str = column("The truth set's name in the study.")


class ProteinPairs(_Pair, _OfRelative):
    """One row per protein search without positions, truth set and pair that can affect a score."""

    _key = ("truth_set", "query", "target")


class _OfExperiment(Table):
    experiment: str = column("The study's name.")


class _AtLevel(Table):
    relative: str = column("The relative that was searched. Null for SCOP.", nullable=True)
    truth_set: str = column("The truth set's name in the study. Null for SCOP.", nullable=True)
    level: str = column("Which pairs count as true, and which as false.", isin=LEVELS)


class _InStratum(_AtLevel):
    stratum_axis: str = column("What the queries are divided by: all or, for SCOP, class.")
    stratum_bin: str = column("The bin on that axis.")


class QuerySensitivities(_AtLevel, _OfSetting, _OfExperiment):
    """One row per search, truth set, level and asked query, in descending order of sensitivity."""

    _key = ("truth_set", "level", "query")
    query: str = column("The query's name.")
    n_possible: Int32 = column("Its true pairs, found or not.", ge=1)
    sensitivity: float = column("The share of them that score strictly better than its best false pair.", ge=0, le=1)


class HomologyCurves(_InStratum, _OfSetting, _OfExperiment):
    """One row per search, truth set, level, stratum and rate of errors: the share of the true pairs that is kept."""

    _key = ("truth_set", "level", "stratum_axis", "stratum_bin", "errors_per_query")
    errors_per_query: float = column("The most false pairs that the cutoff may keep, for each query.")
    sensitivity: float = column("The true pairs that it keeps, as a share of the possible ones.", ge=0, le=1)
    is_lower_bound: bool = column("The hits end before that many errors.")


class Homology(_InStratum, _OfSetting, _OfExperiment):
    """One row per published score of a search's pairs. A search that was not run has none."""

    _key = ("truth_set", "level", "stratum_axis", "stratum_bin", "metric")
    metric: str = column("The metric's name.")
    value: float = column("Null when it is undefined, and the note says why.", nullable=True, ge=0)
    ci_low: float = column("Lower end of the 95% bootstrap interval.", nullable=True, ge=0, le=1)
    ci_high: float = column("Upper end of the 95% bootstrap interval.", nullable=True, ge=0, le=1)
    note: str = column("Why the value or its interval is null, or the value a lower bound.", nullable=True)


class HomologyRankings(_InStratum, _OfExperiment):
    """One row per level, stratum and tool, at its best setting, by sensitivity to the first false positive."""

    _key = ("level", "stratum_axis", "stratum_bin", "tool")
    tool: str = column("The tool's name in the study.")
    best_setting: str = column("The setting with the highest sensitivity in this stratum.")
    n_settings: int = column("How many settings were tried.", ge=1)
    sensitivity_to_first_fp: float = column("The best setting's sensitivity.", ge=0, le=1)
    rank: int = column("1 for the leader. Tools with equal sensitivity share a rank.", ge=1)
    gap_to_leader: float = column("The leader's sensitivity less this tool's.", ge=0, le=1)
    gap_ci_low: float = column("Lower end of the gap's 95% interval, which holds for all tools at once.", nullable=True)
    gap_ci_high: float = column("Upper end of that interval.", nullable=True)
    is_distinguishable: bool = column("The interval excludes 0: the tool is worse than the leader.", nullable=True)
    cross_fitted_sensitivity: float = column(
        "Sensitivity on one half of the groups, of the setting that is best on the other; the mean of both ways. "
        "Null under 30 groups.",
        nullable=True,
        ge=0,
        le=1,
    )
    note: str = column("Why the interval is null.", nullable=True)


class _AtCutoff(_OfSetting, _OfExperiment):
    relative: str = column("The decoy that was searched.")
    truth_set: str = column("Whose Fmax gave the cutoff. Null when the cutoff is an E-value.", nullable=True)
    cutoff: float = column("The real relative's fmax_cutoff, in the tool's own unit, or an E-value.", nullable=True)


class Decoys(_Rate, _AtCutoff):
    """One row per search of a decoy and cutoff: how many pairs, all of them chance, score at least as well."""

    _key = ("truth_set", "cutoff")


class DecoysByQuery(_OfQuery, _AtCutoff):
    """One row per row of decoys and query that has such a pair."""

    _key = ("truth_set", "cutoff", "query")
