"""One study's tables as the pages need them: each read once, and with no folder of the user's machine in them."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property
from typing import Any

from benchmark_assets.store.privacy import Privacy, public_name
from benchmark_assets.store.records import InputFile
from benchmark_assets.store.snapshot import Snapshot

Row = dict[str, Any]

# pLDDT alone may come from 20,000 models.
MAX_CITED_FILES = 40


class Experiment:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.study, self.name = snapshot, snapshot.study, snapshot.study.name
        self._public = cache(Privacy(snapshot).text)

    def public(self, text: str | None) -> str | None:
        """Every text that could name a file passes through this on its way to a page."""
        return text and self._public(text)

    def rows(self, asset: str, *texts: str) -> list[Row]:
        """A table, with these columns made public, where it has them."""
        rows = self.snapshot.rows(asset)
        for name in texts:
            for row in rows:
                if row.get(name):
                    row[name] = self._public(row[name])
        return rows

    def sizes(self, asset: str, *labels: str) -> dict[tuple[str | None, ...], int]:
        """The rows of a table, by these labels of its shards."""
        return {tuple(shard.labels[name] for name in labels): shard.rows for shard in self.snapshot.shards(asset)}

    @cached_property
    def coverage(self) -> list[Row]:
        return self.rows("coverage", "reason", "version")

    @cached_property
    def rankings(self) -> list[Row]:
        return self.snapshot.rows("rankings")

    @cached_property
    def _costs(self) -> list[Row]:
        return self.rows("compute", "note", "memory_note", "hardware")

    def costs_of(self, track: str) -> list[Row]:
        # Format 1 has costs for one track alone, and does not name it.
        return [row for row in self._costs if row.get("track", "proteins") == track]

    def cost_data(self, track: str, baselines: Iterable[str], is_whole_run: bool = False) -> Row:
        """The `experiment` that the functions of costs.js take. `baselines` are the tools that the platform timed.

        A track that has no queries prices each whole run.
        """
        return {
            "name": self.name,
            "prices": self.study.compute.prices.model_dump(),
            "costs": [row | {"is_whole_run": is_whole_run} for row in self.costs_of(track)],
            "baselines": list(baselines),
            "traces": cited(self.snapshot.inputs(self.snapshot.shards("trace_files"))),
        }


def cited(files: Sequence[InputFile]) -> Row:
    return {"files": [[public_name(file.name), file.sha256] for file in files[:MAX_CITED_FILES]], "count": len(files)}


def grouped[Key: Hashable](rows: Iterable[Row], key: Callable[[Row], Key]) -> defaultdict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return groups
