"""A bundle's inputs: where each would be, and the copies that `--with-inputs` adds."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from benchmark_assets.bundle.places import STUDY_FOLDER, Places, in_bundle
from benchmark_assets.errors import BenchmarkError, listed
from benchmark_assets.searches.baselines import kept
from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.folder import Store
from benchmark_assets.store.privacy import is_address, public_name
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.model import Study

STUDY_FILE = f"{STUDY_FOLDER}/study.yaml"
# Where `run` writes by default, and so finds the baselines' kept output.
RERUN_OUT = f"{STUDY_FOLDER}/results"


class Inputs:
    def __init__(self, source: Snapshot, places: Places, draft: Path) -> None:
        self._source, self._places, self._draft = source, places, draft

    @cached_property
    def paths(self) -> dict[str, str]:
        """In the bundle, by each input's name in the results."""
        return {file["name"]: self._path(file["name"]) for file in self._source.provenance["inputs"]}

    def records(self, are_included: bool) -> list[dict[str, Any]]:
        """The `inputs` of the bundle's provenance.json."""
        return [
            file
            | {"name": self._places.privacy.text(name), "path": self.paths[name], "path_from_out": self.paths[name]}
            | {"is_left_out": not are_included or name in self._places.installed_programs}
            | ({"address": public_name(name)} if is_address(public_name(name)) else {})
            for file in self._source.provenance["inputs"]
            for name in [file["name"]]
        ]

    def include(self) -> None:
        """Links every input into the draft, once its checksum has been confirmed, and writes the study for them."""
        copies = {self._draft / path: found for path, found in self._files()}
        checksums = self._source.store.checksums
        if lost := [source for source, sha256 in copies.values() if not checksums.matches(source, sha256)]:
            raise BenchmarkError(
                f"These inputs are missing, or have changed since the results were made: {listed(lost)}. "
                "Nothing was written. Restore them, run the study again, or leave out --with-inputs."
            )
        for target, (source, _) in copies.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.symlink_to(source.absolute())
        for folder, record in self._baselines.values():
            write_atomically(self._draft / folder / kept.RECORD, record.model_dump_json(indent=2).encode())
        study = Study.model_validate(self._places.study(keeps_addresses=False))
        text = yaml.safe_dump(study.model_dump(mode="json", exclude_none=True), sort_keys=False, allow_unicode=True)
        write_atomically(self._draft / STUDY_FILE, text.encode())

    def _files(self) -> Iterator[tuple[str, tuple[Path, str]]]:
        for file in self._source.provenance["inputs"]:
            if file["name"] not in self._places.installed_programs:
                yield self.paths[file["name"]], (self._source.locate(file), file["sha256"])
        for old, (new, record) in self._baselines.items():
            for name, sha256 in record.checksums.items():
                yield f"{new}/{name}", (self._source.store.out / old / name, sha256)

    def _path(self, name: str) -> str:
        if place := self._places.of(name):
            return in_bundle(place)
        output = PurePosixPath(name)
        folder = self._baselines[output.parent][0] if output.parent in self._baselines else RERUN_OUT / output.parent
        return f"{folder}/{output.name}"

    @cached_property
    def _baselines(self) -> dict[PurePosixPath, tuple[Path, kept.Record]]:
        """By kept folder: the one in which the bundled study, with its rewritten options, will look, and its record."""
        rerun, found = Store(self._draft / RERUN_OUT), {}
        for row in self._source.rows("baseline_runs"):
            if (file := self._source.store.out / row["file"]).exists():
                record = kept.Record.model_validate_json(file.read_bytes())
                record.invocation.command = list(map(self._places.word, record.invocation.command))
                folder = record.invocation.folder(rerun).relative_to(self._draft)
                found[PurePosixPath(row["file"]).parent] = folder, record
        return found
