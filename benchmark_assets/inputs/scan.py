"""Listing and hashing the files of a source, as every refresh does first."""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmark_assets.errors import BenchmarkError, InputError, UsageError
from benchmark_assets.inputs import downloads
from benchmark_assets.inputs.patterns import Pattern
from benchmark_assets.inputs.sources import named_paths, remotes
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import InputFile, Labels
from benchmark_assets.study.input_paths import InputPaths
from benchmark_assets.study.model import Study
from benchmark_assets.study.section import Remote


class StillGrowingError(BenchmarkError):
    """A file that the run cannot do without is still being written."""


@dataclass(frozen=True)
class Found:
    name: str
    path: Path
    labels: Labels


def scan(study: Study, store: Store, source: str, settle_seconds: float = 0) -> list[InputFile]:
    """Files written to in the last `settle_seconds` are left alone: their search stays as it was last scanned."""
    manifest = store.manifest(source)
    previous = [file for shard in manifest.shards for file in shard.inputs] if manifest else []
    files: list[InputFile] = []
    for named in named_paths(study)[source]:
        groups = defaultdict(list)
        for found in find(study, store, named, previous):
            groups[tuple(found.labels.items())].append(found)
        for labels, group in groups.items():
            growing = [found for found in group if _is_growing(found.path, store, settle_seconds)]
            if not growing:
                files += [input_file(store, found.name, found.path, found.labels) for found in group]
            elif earlier := [file for file in previous if tuple(file.labels.items()) == labels]:
                files += earlier
            elif group[0].labels.get("role") != "hits":
                raise StillGrowingError(f"{growing[0].path} is still being written. The refresh will follow.")
    return list({(file.name, *file.labels.items()): file for file in files}.values())


def input_file(store: Store, name: str, path: Path, labels: Labels) -> InputFile:
    try:
        signature, sha256 = store.checksums.signed(path)
    except OSError as error:
        raise InputError(path, f"it cannot be read ({error.strerror})", "Check its permissions") from error
    return InputFile(name, path, sha256, int(signature.partition(":")[0]), signature, labels)


def find(study: Study, store: Store, named: InputPaths, previous: Sequence[InputFile] = ()) -> Iterator[Found]:
    """What is on disk now. It never uses the network: a download is found once `fetch` has brought it."""
    for location in named.paths:
        if isinstance(location, Remote):
            name = f"{location.url}#{location.member}" if location.member else location.url
            if (path := downloads.cached_path(location, store.downloads)).exists():
                yield Found(name, path, _labels(study, named, {}))
        else:
            yield from _local(study, named, Pattern(location, study.file.parent, study.relatives_and_decoys), previous)


def find_all(study: Study, store: Store) -> Iterator[Found]:
    return (found for named in study.input_paths() for found in find(study, store, named))


def still_growing(study: Study, store: Store) -> list[str]:
    """The names of the files that an automatic refresh would leave alone for now."""
    return [found.name for found in find_all(study, store) if _is_growing(found.path, store, study.settle_seconds)]


def fetch(study: Study, store: Store, source: str | None = None) -> None:
    """Downloads what one source, or the whole study, lacks, and looks whether unpinned files have changed."""
    own, every = remotes(study, source), remotes(study)
    kept = [remote for remote in own if downloads.cached_path(remote, store.downloads).exists()]
    if kept != own:
        downloads.announce(every, store.downloads)
    for remote in own:
        downloads.fetch(remote, store.downloads, every)
    downloads.look_again(kept, store.downloads)


def _local(study: Study, named: InputPaths, pattern: Pattern, previous: Sequence[InputFile]) -> Iterator[Found]:
    folder = study.file.parent
    if extra := pattern.placeholders - {key for key in named.labels if key == "setting" or named.is_per_relative}:
        raise _invalid(study, named, f"{{{extra.pop()}}} has no meaning in {pattern.text!r}. Remove it")
    found = [
        Found(name, folder / name, _labels(study, named, captured))
        for match, captured in pattern.matches().items()
        for name in _expanded(folder, match, named)
    ]
    if not found:
        kind = "no file" if not (folder / pattern.text).is_dir() else "a folder, and no file to read,"
        raise _invalid(
            study,
            named,
            f"there is {kind} at {pattern.text!r}{pattern.hint()}. Correct the path, which is relative to the study, "
            "or mount its disk. Earlier results are kept",
        )
    present = {file.name for file in found}
    for file in previous:
        if file.name not in present and pattern.regex.fullmatch(file.name) and not (folder / file.name).parent.exists():
            raise BenchmarkError(
                f"The folder of {folder / file.name} has vanished, so the last results are kept. Mount or restore it. "
                "To withdraw its files instead, leave an empty folder in its place for one run."
            )
    yield from found


def _expanded(folder: Path, name: str, named: InputPaths) -> list[str]:
    if not (folder / name).is_dir():
        return [name]
    inside = sorted(path for wanted in named.in_folders for path in (folder / name).rglob(wanted))
    return [str(name / path.relative_to(folder / name)) for path in inside if not path.name.startswith(".")]


def _labels(study: Study, named: InputPaths, captured: dict[str, str]) -> Labels:
    labels = {**named.labels, **captured}
    if named.is_per_relative and not labels["relative"]:
        if len(study.relatives) != 1:
            raise _invalid(study, named, "which relative is it of? Put {relative} in the path, or add a `relative` key")
        labels["relative"] = next(iter(study.relatives))
    return labels


def _is_growing(path: Path, store: Store, settle_seconds: float) -> bool:
    if not settle_seconds or path.is_relative_to(store.downloads):
        return False
    # The change time, because a copy that keeps modification times is old from its first byte.
    return abs(time.time() - path.stat().st_ctime) < settle_seconds


def _invalid(study: Study, named: InputPaths, problem: str) -> UsageError:
    return UsageError(f"{study.file} ({named.key}): {problem}.")
