"""Which parts of a study name files, and the labels that those files carry."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from benchmark_assets.store.records import Labels
from benchmark_assets.study.model import Study
from benchmark_assets.study.search import DEFAULT_SETTING
from benchmark_assets.study.section import Paths, Remote

# The sources whose files land one by one, and of which a study may lack some.
TOOL_OUTPUTS = ("search_files", "trace_files", "prediction_files")


@dataclass(frozen=True)
class Named:
    """The paths under one key of the study."""

    key: str
    paths: Paths
    labels: Labels
    is_per_relative: bool = False
    # Which files count when a path is a folder. With none, a folder is refused.
    in_folders: tuple[str, ...] = ()


def named_paths(study: Study) -> dict[str, list[Named]]:
    """The study's paths, by the source asset that lists their files."""
    sources = defaultdict(list)
    for source, named in [*_domain_paths(study), *_cluster_paths(study)]:
        sources[source].append(named)
    return dict(sources)


def remotes(study: Study, source: str | None = None) -> list[Remote]:
    """The downloads of one source, or of the whole study."""
    chosen = [named for name, entries in named_paths(study).items() if source in (None, name) for named in entries]
    return [location for named in chosen for location in named.paths if isinstance(location, Remote)]


def _domain_paths(study: Study) -> Iterator[tuple[str, Named]]:
    if study.queries:
        yield "fasta_files", Named("queries", study.queries.proteome, {"role": "proteome", "relative": None})
        if study.queries.accessions:
            yield "fasta_files", Named("queries.accessions", study.queries.accessions, {"role": "accessions"})
    for name, relative in study.relatives.items():
        yield "fasta_files", Named(f"relatives.{name}", relative.proteome, {"role": "proteome", "relative": name})
    for name, truth in study.truth_sets.items():
        for file in truth.files:
            yield "truth_files", Named(f"truth_sets.{name}", file.path, {"truth_set": name, "format": file.format})
    if study.plddt:
        models = ("*.pdb", "*.pdb.gz", "*.cif", "*.cif.gz", "*.tar")
        yield "plddt_files", Named("plddt", study.plddt, {}, in_folders=models)
    if study.identity:
        yield "identity_files", Named("identity", study.identity, {"relative": None}, is_per_relative=True)
    for index, search in enumerate(study.searches):
        key = f"searches.{index} ({search.tool})"
        if search.path:
            setting = search.setting or DEFAULT_SETTING
            labels = {"role": "hits", "tool": search.tool, "setting": setting, "relative": search.relative}
            yield "search_files", Named(key, search.path, {**labels, "entry": str(index)}, not search.is_direct)
        if search.hmms:
            yield "search_files", Named(key, search.hmms, {"role": "hmms", "entry": str(index)})
    if study.compute.traces:
        yield "trace_files", Named("compute.traces", study.compute.traces, {})


def _cluster_paths(study: Study) -> Iterator[tuple[str, Named]]:
    if not (clusters := study.clusters):
        return
    source = "cluster_reference_files"
    yield source, Named("clusters.truth", clusters.truth.path, {"role": "truth"}, in_folders=("*.json",))
    if clusters.truth.record_lengths:
        yield source, Named("clusters.truth.record_lengths", clusters.truth.record_lengths, {"role": "record_lengths"})
    if clusters.aliases:
        yield source, Named("clusters.aliases", clusters.aliases, {"role": "aliases"})
    for name, paths in clusters.scopes.items():
        yield source, Named(f"clusters.scopes.{name}", paths, {"role": "scope", "scope": name})
    for index, entry in enumerate(clusters.predictions):
        labels = {"tool": entry.tool, "format": entry.format, "entry": str(index)}
        yield "prediction_files", Named(f"clusters.predictions.{index} ({entry.tool})", entry.path, labels)
