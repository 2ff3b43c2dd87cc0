"""A relative's reference tables with numbers in place of names, which SQL joins and groups several times as fast.

Proteins and files are numbered in the order of their names, so ties are broken as they would be by name.
"""

from collections.abc import Hashable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.work import Work
from benchmark_assets.searches.protein_index import INDEX_COLUMNS, ProteinIndex
from benchmark_assets.tracks.proteins.calls.matching import Matcher
from benchmark_assets.tracks.proteins.calls.projection import Carrier
from benchmark_assets.tracks.proteins.calls.searches import SearchParams, TruthRules
from benchmark_assets.tracks.proteins.reference.tables import Annotations, Families, Proteins, Sequences, Strata
from benchmark_assets.tracks.proteins.scores.truth import Truth

_PLACE = ("protein", "family", "start", "end")


def numbered(annotations: pa.Table, proteins: pa.Array, families: pa.Array) -> pa.Table:
    names = {"protein": proteins, "family": families}
    return pa.table({c: pc.index_in(annotations[c], names[c]) if c in names else annotations[c] for c in _PLACE})


class NumberedTruth:
    """One truth set, on the queries and, unless the tool is direct, on a relative."""

    def __init__(self, rules: TruthRules, on_queries: pa.Table, on_targets: pa.Table | None, strata: Truth) -> None:
        self.rules, self.strata = rules, strata
        self.carrier = None if on_targets is None else Carrier(on_targets)
        on_targets = on_queries.slice(0, 0) if on_targets is None else on_targets
        self.on_targets = on_targets.rename_columns({"protein": "target"})
        self.matcher = Matcher(on_queries, rules.min_iou)


class Reference:
    """All that the searches of one relative, or all direct searches, are scored against."""

    def __init__(self, work: Work[SearchParams]) -> None:
        relative, rules = work.labels["relative"], work.params.truth_sets
        annotations = work.table(Annotations, ["truth_set", "relative", "own_family", *_PLACE])
        listed = work.table(Families, ["truth_set", "family", "clan"]).drop_null()
        # By truth set, for the families that a direct tool names.
        self.clans = {each.name: listed.filter(pc.field("truth_set") == each.name) for each in rules if each.by_clan}
        members = listed["family"].filter(pc.is_in(listed["clan"], annotations["family"].combine_chunks()))
        self.true_families = pc.unique(
            pa.chunked_array(
                [*annotations["family"].chunks, *annotations["own_family"].chunks, *members.chunks], pa.string()
            )
        )
        self.families = pc.unique(pa.chunked_array([self.true_families, *listed["clan"].chunks]))
        domain_sets = pa.array([each.name for each in rules if each.is_domains], pa.string())
        domains = annotations.filter(pc.is_in(annotations["truth_set"], domain_sets))
        self.queries = _index(work, None, domains)
        self.targets = _index(work, relative, domains) if relative else None
        lengths = [_lengths(index, index is self.targets) for index in (self.queries, self.targets) if index]
        self.tables = {
            "proteins": pa.concat_tables(lengths),
            "query_lengths": lengths[0].rename_columns({"protein": "query"}),
        }
        self.truth_sets = [
            self._truth(work, each, annotations.filter(pc.field("truth_set") == each.name)) for each in rules
        ]

    def _truth(self, work: Work[SearchParams], rules: TruthRules, annotations: pa.Table) -> NumberedTruth:
        on_queries = numbered(_on(annotations, None), self.queries.accessions, self.families)
        on_targets = self.targets and numbered(
            _on(annotations, work.labels["relative"]), self.targets.accessions, self.families
        )
        return NumberedTruth(rules, on_queries, on_targets, Truth(work.table(Strata, truth_set=rules.name)))


_last: dict[Hashable, Reference] = {}


def reference_of(work: Work[SearchParams]) -> Reference:
    """A worker keeps the last one, since the searches of a relative follow each other."""
    key = work.params.truth_sets, *(used.content for used in work.tasks[0].uses)
    if not (reference := _last.get(key)):
        _last.clear()
        reference = _last[key] = Reference(work)
    return reference


def _on(annotations: pa.Table, relative: str | None) -> pa.Table:
    return annotations.filter(pc.field("relative") == relative if relative else pc.field("relative").is_null())


def _index(work: Work[SearchParams], relative: str | None, domains: pa.Table) -> ProteinIndex:
    others = [] if relative else work.table(Sequences, ["protein"])["protein"].to_pylist()
    families = _on(domains, relative).select(["protein", "own_family"]).rename_columns(["protein", "family"])
    return ProteinIndex(work.table(Proteins, INDEX_COLUMNS, relative=relative), families, others)


def _lengths(index: ProteinIndex, is_relative: bool) -> pa.Table:
    n = len(index.accessions)
    relative = pa.repeat(pa.scalar(0 if is_relative else None, pa.int32()), n)
    return pa.table({"protein": np.arange(n, dtype=np.int32), "length": index.lengths[:n], "relative": relative})
