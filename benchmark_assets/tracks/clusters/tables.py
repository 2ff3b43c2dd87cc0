"""The tables of the gene-cluster track. Intervals are 0-based and half-open."""

from benchmark_assets.engine.table import Table, column


class OfTool(Table):
    tool: str = column("The finder's name in the study.")


class OfScope(Table):
    scope: str = column("The scope's name in the study, or `inferred` when the study has none.")


class OfResult(OfTool, OfScope):
    pass


class OnContig(Table):
    contig: str = column("The contig, as the file names it.")
    start: int = column("First base, 0-based.", ge=0)
    end: int = column("The base after the last.", ge=1)
    file: str = column("The file that gives it.")
    line: int = column("Its line or, in Parquet, its row. Null in JSON.", ge=1, nullable=True)


class Cluster(OnContig):
    _key = ("cluster_id",)
    cluster_id: str = column("MIBiG's accession, with the locus's number if there are several; or the table's id.")
    cluster_class: str = column("Its biosynthetic classes, joined with `/`.", nullable=True)


class Prediction(OnContig):
    _key = ("region_id",)
    region_id: str = column("The prediction's id.")
    record_length: int = column(
        "Only for a region that runs over the origin, from `start` to this length and on from 0 to `end`.",
        ge=2,
        nullable=True,
    )
    p_bgc: float = column("The tool's score. antiSMASH has none, and gets 1.")
    predicted_class: str = column("The class, in the tool's own words.", nullable=True)


class KnownClusters(Cluster):
    """One row per known gene cluster: a MIBiG locus that has bounds, or a row of the truth table."""


class ContigAliases(Table):
    """One row per contig name that stands for another."""

    _key = ("alias",)
    alias: str = column("A name that some input uses.")
    canonical: str = column("The name that it stands for.")


class ScopeContigs(OfScope):
    """One row per name in a scope's list of contigs."""

    _key = ("contig",)
    contig: str = column("The contig, as the list names it.")
    file: str = column("The list.")
    line: int = column("Its line.", ge=1)


class ClusterPredictions(Prediction, OfTool):
    """One row per gene cluster that a finder predicts, in any scope or in none."""


class ClusterContigs(OfResult):
    """One row per scope, tool and contig name in the truth, the predictions or the scope's list."""

    _key = ("name",)
    name: str = column("The name as written.")
    contig: str = column("The contig that it means: after aliases, without `NZ_`, and with its only version.")
    is_unaliased_refseq: bool = column("Whether the contig is an `NC_` name that the alias table does not accept.")
    is_in_scope: bool = column("Whether the contig is in scope.")
    is_listed: bool = column("Whether the scope's list has this name. False throughout an inferred scope.")
    has_clusters: bool = column("Whether a known cluster has this name.")
    has_predictions: bool = column("Whether a prediction has this name.")


class ClusterMatches(OfResult):
    """One row per known cluster and prediction that share bases in a scope, whether or not they match."""

    _key = ("cluster_id", "region_id")
    cluster_id: str = column("The known cluster.")
    region_id: str = column("The prediction.")
    p_bgc: float = column("The prediction's score.")
    is_kept: bool = column("Whether that score reaches `min_p_bgc`. Other pairs count only in the sweep.")
    overlap_bp: int = column("The bases that they share.", ge=1)
    is_match: bool = column("Whether the overlap reaches `min_cluster_frac` and `min_prediction_frac`.")
    is_reciprocal_match: bool = column("Whether the overlap reaches `reciprocal_frac` of both.")


class Judged(Table):
    length_bp: int = column("Its length.", ge=1)
    best_overlap_bp: int = column("Its largest overlap with any one of the other side.", ge=0)
    n_matches: int = column("How many of the other side it matches.", ge=0)
    n_reciprocal_matches: int = column("How many it matches reciprocally.", ge=0)


class JudgedClusters(Judged, Cluster, OfResult):
    """One row per tool and known cluster in a scope, against the kept predictions. With a match, it is recovered."""

    covered_bp: int = column("Its bases under the union of the kept predictions.", ge=0)
    is_split: bool = column("Whether that union covers `min_cluster_frac` of it while no single prediction does.")


class JudgedPredictions(Judged, Prediction, OfResult):
    """One row per prediction in a scope. With no match it is unvalidated, not wrong."""

    is_kept: bool = column("Whether its score reaches `min_p_bgc`. The others count only in the sweep.")


class ClusterScores(OfResult):
    """One row per scope, tool and figure, with its 95% interval."""

    _key = ("metric",)
    metric: str = column("The figure's place in `benchmark.json`, such as `detection.recall`.")
    value: float = column("Its value.")
    ci_low: float = column("The lower end of its 95% interval. Counts and settings have none.", ge=0, nullable=True)
    ci_high: float = column("The upper end.", le=1, nullable=True)
    note: str = column("Why a fraction's interval is not from resampled contigs.", nullable=True)


class OfExperiment(Table):
    experiment: str = column("The study's name.")


class Noted(Table):
    note: str = column("What to know before quoting it.", nullable=True)


class ClusterResults(Noted, ClusterScores, OfExperiment):
    """One row per experiment, scope, tool and figure of `benchmark.json`, with its 95% interval and its caveats."""


class Recovery(OfResult, OfExperiment):
    n_clusters: int = column("Known clusters in scope.", ge=1)
    n_recovered: int = column("Those that a prediction matches.", ge=0)
    recall: float = column("n_recovered / n_clusters.", ge=0, le=1)
    reciprocal_recall: float = column("The fraction that a prediction matches reciprocally.", ge=0, le=1)


class ClusterClassRecall(Noted, Recovery):
    """One row per scope, tool and biosynthetic class. A hybrid cluster counts in each of its classes."""

    _key = ("cluster_class",)
    cluster_class: str = column("The class, as the truth names it. Null for clusters that have none.", nullable=True)


class ClusterSweep(Noted, Recovery):
    """One row per scope, tool and distinct score: the detection figures with that score as `min_p_bgc`."""

    _key = ("min_p_bgc",)
    min_p_bgc: float = column("The threshold.")
    n_predictions: int = column("Predictions in scope that reach it.", ge=1)
    n_matched_predictions: int = column("Those that match a known cluster.", ge=0)
    matched_prediction_frac: float = column("n_matched_predictions / n_predictions. A lower bound.", ge=0, le=1)
    f1: float = column("The harmonic mean of that and recall. A lower bound.", ge=0, le=1)
