"""The protein track's part of the methods."""

from collections.abc import Iterator, Sequence
from operator import itemgetter

from benchmark_assets.pages.experiment import Experiment, grouped
from benchmark_assets.paper.citations import cite
from benchmark_assets.paper.wording import counted, in_words, tool_in_words
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.study.reference import Subset, TruthSet
from benchmark_assets.tracks.proteins.paper.comparison import Comparison, stratum_title
from benchmark_assets.tracks.proteins.reference.axes import ALL
from benchmark_assets.tracks.proteins.scores.metrics import METRICS

_SOURCES = {
    "pfam_regions": ("Pfam", "pfam"),
    "pfam_proteome": ("Pfam", "pfam"),
    "stockholm": ("Stockholm alignments", None),
    "interproscan": ("InterProScan", "interproscan"),
    "swissprot": ("Swiss-Prot", "uniprot"),
    "table": ("a table", None),
}
_RAW = (
    "Where a hit covered at least half of an annotation on its target, the hit's whole query interval was called as "
    "that family (raw calls)."
)
_DEDUP = "A call was dropped if a better one of its protein and family overlapped it at an IoU of 0.5 or more"
_CALLS = {
    "raw": _RAW,
    "dedup": f"{_RAW} {_DEDUP} (dedup calls).",
    "projected": "Where the part of a target's annotation within a hit was at least half of the annotation or of the "
    f"hit, the whole annotation was carried along the hit to the query by interpolation (projected calls). {_DEDUP}.",
}


def methods(comparisons: Sequence[Comparison]) -> Iterator[str]:
    first = comparisons[0]
    experiment, study = first.experiment, first.experiment.study
    yield from _searches(first)
    for comparison in comparisons:
        yield _truth(experiment, comparison.truth_set, study.truth_sets[comparison.truth_set])
    if first.relatives != [None]:
        yield _CALLS[first.calls]
    elif first.calls != "raw":
        yield f"{_DEDUP}."
    yield (
        "Calls were matched one to one, best score first, to true annotations of their protein and family; a single "
        "residue was matched by being covered."
    )
    if first.relatives != [None]:
        yield (
            "A domain is reachable if the relative has its family, and a feature if it occurs on a protein of the "
            "relative that shares a family with the query; recall counts the unreachable too."
        )
    yield (
        "Fmax is the highest harmonic mean of precision and recall, each averaged over proteins, among 101 quantiles "
        f"of the tool's scores, after CAFA {cite('cafa')}."
    )
    if first.metric != "fmax":
        yield f"We also give {METRICS[first.metric].title}. {METRICS[first.metric].meaning}"
    if first.stratum != ALL:
        yield f"Scores are of one subset of the annotations ({stratum_title(first.stratum)})."
    yield (
        f"Intervals are 95% bootstrap intervals {cite('bootstrap')} from {study.bootstrap.resamples:,} resamples (seed "
        f"{study.bootstrap.seed}) of groups of queries with the same domain families. They are widened where groups "
        f"are few, those of Fmax are corrected for the choice of cutoff, and none is given under {MIN_GROUPS} groups."
    )
    if chosen := next(filter(None, (comparison.how_chosen for comparison in comparisons)), None):
        yield f"Of a tool's several settings we show {chosen}; the intervals do not allow for that choice."
    if study.subsets:
        yield f"The study's own subsets are {in_words(map(_subset, study.subsets.items()))}."
    if any("identity" in comparison.bins(relative) for comparison in comparisons for relative in first.in_detail):
        yield _identity(experiment)


def _searches(comparison: Comparison) -> Iterator[str]:
    experiment, study = comparison.experiment, comparison.experiment.study
    versions = grouped(comparison.coverage, itemgetter("tool"))
    queries = counted(experiment.sizes("proteins", "relative")[None,], "query protein")
    for is_direct in (False, True):
        settings: dict[str, list[str]] = {}
        for entry in comparison.entries:
            if entry.is_direct == is_direct:
                settings.setdefault(entry.tool, []).append(entry.setting)
        tools = [
            tool_in_words([s for s in study.searches if s.tool == tool], (r["version"] for r in versions[tool]), names)
            for tool, names in settings.items()
        ]
        if tools and is_direct:
            yield f"The {queries} were annotated directly, with no relative, by {in_words(tools)}."
        elif tools:
            ages = {name: comparison.mya(name) for name in comparison.relatives}
            relatives = [f"{name}" if mya is None else f"{name} ({mya:,g} Mya)" for name, mya in ages.items()]
            yield f"We searched {queries} against the proteins of {in_words(relatives)}, with {in_words(tools)}."
    shown = {(entry.tool, entry.setting) for entry in comparison.entries}
    searches = [
        row
        for row in comparison.coverage
        if (row["tool"], row["setting"]) in shown and row["relative"] in (None, *comparison.relatives)
    ]
    if missing := sum(row["status"] != "scored" for row in searches):
        yield f"Of the {len(searches):,} combinations of tool, setting and relative, {missing:,} had no scores."


def _truth(experiment: Experiment, name: str, truth: TruthSet) -> str:
    sources = dict(_SOURCES[file.format] for file in truth.files)
    cited = [f"{source} {cite(work)}" if work else source for source, work in sources.items()]
    size = experiment.snapshot.table("annotations", ["protein"], truth_set=name, relative=None).num_rows
    release = f"release {truth.release}" if truth.release else "release not recorded"
    by_clan = ", with families merged by clan" * (truth.by == "clan")
    return (
        f"The truth set {name} ({release}; from {in_words(cited)}) has {counted(size, truth.kind[:-1])} on the "
        f"queries{by_clan}, and a match needed an intersection over union (IoU) of {truth.min_iou:g} or more."
    )


def _subset(named: tuple[str, Subset]) -> str:
    name, subset = named
    conditions = ["on listed proteins" if subset.proteins else None, subset.where and f"where {subset.where}"]
    return f"{name} (the annotations {', '.join(filter(None, conditions))})"


def _identity(experiment: Experiment) -> str:
    if experiment.study.identity:
        return "The identity of each domain to the relative's closest one was taken from the study's own table."
    return (
        "A domain's identity to the closest one of its family in the relative is from local alignment (pyopal "
        f"{experiment.snapshot.provenance['packages']['pyopal']}, BLOSUM62, gap costs 11 and 1), over its whole length."
    )
