"""Reading one consistent set of assets."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmark_assets.errors import BenchmarkError, UsageError, near_match
from benchmark_assets.store.folder import MANIFESTS, PROVENANCE, Store
from benchmark_assets.store.parts import by_folder
from benchmark_assets.store.records import InputFile, Manifest, Shard
from benchmark_assets.study.model import Study


def rows_equal_to(table: pa.Table, equals: Mapping[str, Any]) -> pa.Table:
    for name, value in equals.items():
        table = table.filter(table[name].is_null() if value is None else pc.equal(table[name], value))
    return table


@dataclass(frozen=True)
class Snapshot:
    store: Store
    study: Study
    assets: Sequence[str]  # Each after those that it is made from.
    manifests: Path
    provenance: dict[str, Any] = field(default_factory=dict)
    _loaded: dict[str, Manifest] = field(default_factory=dict)
    _by_name: dict[str, Shard] = field(default_factory=dict)

    @classmethod
    def published(cls, out: Path) -> Snapshot:
        """Stays readable while the next set is published."""
        store = Store(out)
        generation = store.published
        provenance = store.provenance(generation)
        if not provenance:
            raise UsageError(f"{out} has no readable {PROVENANCE}. Give the --out folder of a finished run.")
        try:
            assets = [*(asset["name"] for asset in provenance["assets"]), Path(PROVENANCE).stem]
            study = Study.model_validate(provenance["study"])
        except (KeyError, TypeError, ValueError) as error:
            raise _damaged(out, PROVENANCE) from error
        return cls(store, study, assets, generation / MANIFESTS, provenance)

    def manifest(self, asset: str) -> Manifest:
        if asset not in self.assets:
            raise UsageError(f"{self.store.out} has no table {asset!r}{near_match(asset, self.assets)}.")
        if asset not in self._loaded:
            latest = self.store.manifest(asset) if self.manifests == self.store.manifests else None
            try:
                self._loaded[asset] = latest or Manifest.from_json((self.manifests / f"{asset}.json").read_bytes())
            except (OSError, ValueError) as error:
                raise _damaged(self.store.out, f"the manifest of {asset}") from error
            self._by_name.update({shard.name: shard for shard in self._loaded[asset].shards})
        return self._loaded[asset]

    @property
    def versions(self) -> dict[str, str]:
        """The tables' data versions. A published set's provenance has them, which spares reading every manifest."""
        if self.provenance:
            return {asset["name"]: asset["data_version"] for asset in self.provenance["assets"]}
        return {asset: self.manifest(asset).version for asset in self.assets}

    def shards(self, asset: str, **labels: str | None) -> list[Shard]:
        """The finished shards that can hold rows with these labels. None, if the study has no such asset."""
        shards = self.manifest(asset).shards if asset in self.assets else ()
        return [shard for shard in shards if shard.status == "done" and shard.may_hold(labels)]

    def table(self, asset: str, columns: Sequence[str] | None = None, **labels: str | None) -> pa.Table:
        return self.store.read(self.sound(self.shards(asset, **labels)), self.manifest(asset).schema, columns, **labels)

    def matching(
        self, asset: str, columns: Sequence[str] | None, column: str, values: Sequence[str], **labels: str | None
    ) -> pa.Table:
        """The rows whose `column` is among `values`."""
        wanted = pa.array(values, pa.string())
        return self.filtered(asset, columns, lambda part: part.filter(pc.is_in(part[column], wanted)), **labels)

    def filtered(
        self, asset: str, columns: Sequence[str] | None, keep: Callable[[pa.Table], pa.Table], **labels: str | None
    ) -> pa.Table:
        """What `keep` leaves of a table, holding one part of it in memory at a time."""
        empty = self.manifest(asset).schema.empty_table()
        empty = empty.select(columns or empty.column_names)
        parts = self.store.read_parts(self.sound(self.shards(asset, **labels)), empty.column_names, True, **labels)
        return pa.concat_tables([empty, *(keep(part).cast(empty.schema) for part in parts)])

    def published_table(self, asset: str, **equals: Any) -> pa.Table:
        """A table as its readers have it: from the published file, not from the shards."""
        try:
            with pq.ParquetFile(self.manifests.parent / f"{asset}.parquet") as file:
                groups = (file.read_row_group(group) for group in range(file.num_row_groups))
                found = (rows_equal_to(group, equals) for group in groups)
                return pa.concat_tables([file.schema_arrow.empty_table(), *found])
        except (OSError, pa.ArrowException) as error:
            raise _damaged(self.store.out, f"{asset}.parquet") from error

    def locate(self, file: Mapping[str, Any]) -> Path:
        """Where an input of the provenance is now: the study may have been moved along with its results."""
        beside = Path(os.path.normpath(self.store.out / file["path_from_out"]))
        return beside if beside.exists() else Path(file["path"])

    def rows(self, asset: str, **labels: str | None) -> list[dict[str, Any]]:
        return list(self.table(asset, **labels).to_pylist()) if asset in self.assets else []

    def sound(self, shards: Sequence[Shard]) -> Sequence[Shard]:
        """The same shards, once their checksums have been confirmed."""
        for shard, *_ in by_folder(shards):
            if not self.store.is_intact(shard):
                raise _damaged(self.store.out, f"the stored shard {shard.folder}")
        return shards

    def lineage(self, shards: Iterable[Shard], **labels: str | None) -> list[Shard]:
        """These shards and all that they were made from, in the order in which they are made.

        With labels, such as one truth set of a shard that has several: all that the rows with them were made from.
        """
        found = {shard.name: shard for shard in shards}
        pending = list(found.values())
        while pending:
            shard = pending.pop()
            narrowing = {name: value for name, value in labels.items() if name not in shard.labels}
            for parent in self._parents(shard):
                if parent.name not in found and (parent.may_hold(narrowing) or not self._has(shard, narrowing)):
                    found[parent.name] = parent
                    pending.append(parent)
        return sorted(found.values(), key=lambda shard: (self.assets.index(shard.asset), str(shard.labels)))

    def inputs(self, shards: Iterable[Shard], **labels: str | None) -> list[InputFile]:
        """The files behind these shards."""
        return list({file.name: file for shard in self.lineage(shards, **labels) for file in shard.inputs}.values())

    def _has(self, shard: Shard, columns: Iterable[str]) -> bool:
        return all(name in self.manifest(shard.asset).columns for name in columns)

    def _parents(self, shard: Shard) -> Iterator[Shard]:
        for name in shard.parents:
            if name not in self._by_name:
                self.manifest(name.partition("/")[0])
            yield self._by_name[name]


def _damaged(out: Path, what: str) -> BenchmarkError:
    return BenchmarkError(
        f"In {out}, {what} is missing or damaged. Run the study again to rebuild it, or unpack the bundle again."
    )
