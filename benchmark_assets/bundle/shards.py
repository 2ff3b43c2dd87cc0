"""Copying an asset's shards and manifest into a bundle, without what is private."""

import json
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.checksums import sha256_of
from benchmark_assets.store.folder import MANIFESTS, PUBLIC, Store
from benchmark_assets.store.privacy import WITHHELD, Privacy
from benchmark_assets.store.records import Facts, InputFile, Manifest, Shard, part_name
from benchmark_assets.store.snapshot import Snapshot


class ShardCopier:
    """A file that needs no change is only linked. Published files go where readers find them, and into no shard."""

    def __init__(self, source: Snapshot, draft: Store, privacy: Privacy, input_paths: Mapping[str, str]) -> None:
        self._source, self._draft, self._privacy, self._input_paths = source, draft, privacy, input_paths
        self._text = cache(privacy.text)
        self._copied: dict[Path, str] = {}
        self.published: dict[str, str] = {}  # Checksums, by path in the bundle.

    def copy(self, asset: str) -> None:
        self._source.sound(self._source.shards(asset))
        manifest = self._source.manifest(asset)
        self._save(replace(manifest, shards=tuple(self._shard(shard) for shard in manifest.shards)))

    def replace_listing(self, asset: str, rows: pa.Table, facts: Facts | None = None) -> None:
        """For an asset that lists files which the bundle has made anew."""
        manifest = self._source.manifest(asset)
        (shard,) = manifest.shards
        part = self._draft.shards / shard.folder / part_name(asset, 0)
        part.parent.mkdir(parents=True)
        pq.write_table(rows, part)
        noted = facts.model_dump() if facts else {}
        shard = replace(shard, checksums={part.name: sha256_of(part)}, rows=len(rows), facts=noted)
        self._save(replace(manifest, shards=(shard,)))

    def _save(self, manifest: Manifest) -> None:
        write_atomically(self._draft.out / MANIFESTS / f"{manifest.asset}.json", manifest.to_json())

    def _shard(self, shard: Shard) -> Shard:
        checksums = {}
        for name, sha256 in shard.checksums.items():
            source = self._source.store.shards / shard.folder / name
            if name.startswith(PUBLIC):
                path = name.removeprefix(PUBLIC)
                self.published[path] = self._file(source, self._draft.out / path, sha256)
            else:
                checksums[name] = self._file(source, self._draft.shards / shard.folder / name, sha256)
        return replace(
            shard,
            labels=self._privacy.within(shard.labels),
            reason=self._privacy.within(shard.reason),
            checksums=checksums,
            findings=tuple(replace(found, detail=self._text(found.detail)) for found in shard.findings),
            facts=self._privacy.within(shard.facts),
            inputs=tuple(map(self._input, shard.inputs)),
        )

    def _input(self, file: InputFile) -> InputFile:
        path, labels = Path(self._input_paths[file.name]), self._privacy.within(file.labels)
        return replace(file, name=self._text(file.name), path=path, signature="", labels=labels)

    def _file(self, source: Path, target: Path, sha256: str) -> str:
        """Returns the copy's checksum."""
        if target not in self._copied:
            target.parent.mkdir(parents=True, exist_ok=True)
            rewrite = {".parquet": self._rewrite_table, ".json": self._rewrite_document}.get(source.suffix)
            if rewrite and rewrite(source, target):
                sha256 = sha256_of(target)
            else:
                target.symlink_to(source)
            self._copied[target] = sha256
        return self._copied[target]

    def _rewrite_table(self, source: Path, target: Path) -> bool:
        names = [field.name for field in pq.read_schema(source) if field.type == pa.string()]
        with pq.ParquetFile(source, read_dictionary=names) as file:
            private = [name for name in names if self._has_private(file.read([name])[name])]
        if private:
            with pq.ParquetFile(source) as file:
                rows = file.read()
            for name in private:
                values = pc.unique(rows[name]).drop_null()
                public = pa.array(map(self._text, values.to_pylist()), pa.string())
                column = public.take(pc.index_in(rows[name], values))
                rows = rows.set_column(rows.column_names.index(name), name, column)
            pq.write_table(rows, target)
        return bool(private)

    def _has_private(self, column: pa.ChunkedArray) -> bool:
        slashed = (chunk.dictionary.filter(pc.match_substring(chunk.dictionary, "/")) for chunk in column.chunks)
        return any(self._text(text) != text for texts in slashed for text in texts.to_pylist())

    def _rewrite_document(self, source: Path, target: Path) -> bool:
        public = self._privacy.within(document := json.loads(source.read_bytes()))
        if source.name.endswith(".benchmark.json"):
            public["provenance"] |= {"user": WITHHELD, "host": WITHHELD}
        if public != document:
            target.write_text(f"{json.dumps(public, indent=2)}\n", "utf-8")
        return bool(public != document)
