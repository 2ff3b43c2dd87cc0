"""Reading the searches of one job into hits that fit the study, and giving their numbers names again."""

from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmark_assets.engine.codes import encoded
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import InputError, listed
from benchmark_assets.searches.reading import SearchReader
from benchmark_assets.store.records import describe
from benchmark_assets.tracks.proteins.calls.facts import HitFacts
from benchmark_assets.tracks.proteins.calls.numbering import Reference
from benchmark_assets.tracks.proteins.calls.parts import Parts
from benchmark_assets.tracks.proteins.calls.searches import SearchParams
from benchmark_assets.tracks.proteins.calls.tables import CALL_SETS

ALL_KEPT = Check(
    "hits_fit_study", "No hit was dropped for an unknown protein or an end past its sequence.", is_blocking=False
)
NUMBERED_HITS = pa.schema(
    {
        **dict.fromkeys(
            ["setting", "query", "qstart", "qend", "target", "tstart", "tend", "family", "file"], pa.int32()
        ),
        "score": pa.float64(),
        "line": pa.int64(),
    }
)


class ReadSearches:
    """A search's `setting` is its place in the job, and each `score` is a merit: negated, if lower is better."""

    def __init__(self, work: Work[SearchParams], reference: Reference, scratch: Path) -> None:
        self.work, self.reference = work, reference
        self.families = reference.families  # With any others that a direct tool names.
        self.facts: dict[int, HitFacts] = {}  # Of the searches that were not refused.
        self.parts = Parts(work.files, NUMBERED_HITS, scratch)
        first_file = 0
        for setting, search in enumerate(work):
            try:
                self.facts[setting] = self._read(search, setting, first_file)
            except InputError as refusal:
                search.refuse(refusal)
            first_file += len(search.files)
        self._directions = np.array([self.facts[n].direction if n in self.facts else 1 for n in range(len(work.tasks))])

    def part(self, number: int) -> pa.Table:
        hits = self.parts.take(number)
        return hits if len(self.facts) == len(self.work.tasks) else hits.filter(pc.field("setting").isin([*self.facts]))

    def by_clan(self, hits: pa.Table, truth_set: str) -> pa.Table:
        """A direct tool's hits, with their families replaced as those of the truth set are."""
        if self.reference.targets or (clans := self.reference.clans.get(truth_set)) is None:
            return hits
        clan = clans["clan"].take(pc.index_in(self.families, clans["family"].combine_chunks()))
        renamed = pc.index_in(pc.coalesce(clan, self.families), self.families)
        return hits.drop_columns("family").append_column("family", renamed.take(hits["family"]))

    def named(self, rows: pa.Table) -> pa.Table:
        """The rows as they are stored: with names, and with scores in the tool's own unit."""
        queries, targets = self.reference.queries, self.reference.targets or self.reference.queries
        names = {
            "setting": [task.labels["setting"] for task in self.work.tasks],
            "truth_set": [rules.name for rules in self.work.params.truth_sets],
            "dedup_or_raw": CALL_SETS,
            "query": queries.accessions,
            "protein": queries.accessions,
            "target": targets.accessions,
            "family": self.families,
            "file": [file.name for file in self.work.files],
        }
        columns = {
            name: encoded(rows[name], names[name]) if name in names else rows[name] for name in rows.column_names
        }
        columns["score"] = rows["score"].to_numpy() * self._directions[rows["setting"].to_numpy()] + 0.0
        return pa.table(columns)

    def _read(self, search: Work[SearchParams], setting: int, first_file: int) -> HitFacts:
        queries, targets = self.reference.queries, self.reference.targets
        reader = SearchReader(search.files, search.params.layout, queries, targets, threads=self.work.threads)
        is_hit = {
            side: np.zeros(len(index.accessions), bool)
            for side, index in (("query", queries), ("target", targets))
            if index
        }
        for batch in reader:
            for side, flags in is_hit.items():
                flags[batch[side].to_numpy()] = True
            columns = {name: batch[name] for name in batch.column_names} | {
                "setting": np.full(len(batch), setting, np.int32),
                "file": batch["file"].to_numpy() + first_file,
                "score": pc.negate(batch["score"]) if reader.lower_is_better else batch["score"],
                **({} if targets else {"family": self._family_numbers(batch["family"])}),
            }
            absent = pa.nulls(len(batch), pa.int32())
            self.parts.add(pa.table([columns.get(name, absent) for name in NUMBERED_HITS.names], schema=NUMBERED_HITS))
        if reader.families and reader.families.isdisjoint(self.reference.true_families.to_pylist()):
            cause = f"none of its families ({listed(sorted(reader.families), 3)}) is in any truth set"
            raise InputError(search.files[0].path, cause, "Name families as the truth sets do, by accession")
        for dropped in reader.dropped:
            search.warn(ALL_KEPT, dropped.count, dropped.warning(describe(search.labels)))
        return HitFacts(
            lower_is_better=reader.lower_is_better,
            n_foreign_queries=reader.n_foreign_queries,
            n_queries_hit=int(is_hit["query"].sum()),
            n_targets_hit=int(is_hit["target"].sum()) if targets else None,
        )

    def _family_numbers(self, families: pa.ChunkedArray) -> pa.ChunkedArray:
        self.families = pc.unique(pa.chunked_array([self.families, *families.cast(pa.string()).chunks]))
        return pc.index_in(families, self.families)
