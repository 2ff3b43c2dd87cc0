"""How a section of a study names its input files."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from benchmark_assets.study.search import DEFAULT_SETTING, Search
from benchmark_assets.study.section import Paths


@dataclass(frozen=True)
class InputPaths:
    """The paths under one key of the study."""

    source: str  # The source asset that lists their files.
    key: str
    paths: Paths
    labels: Mapping[str, str | None]
    is_per_relative: bool = False
    # Which files count when a path is a folder. With none, a folder is refused.
    in_folders: tuple[str, ...] = ()


def search_paths(searches: Sequence[Search], track: str | None = None, first_entry: int = 0) -> Iterator[InputPaths]:
    """The files of the protein track's `searches`, or of those under another track's key, which carry its name."""
    for index, search in enumerate(searches):
        key = f"{f'{track}.' if track else ''}searches.{index} ({search.tool})"
        entry = {"entry": str(first_entry + index), **({"track": track} if track else {})}
        if search.path:
            setting = search.setting or DEFAULT_SETTING
            labels = {"role": "hits", "tool": search.tool, "setting": setting, "relative": search.relative}
            yield InputPaths("search_files", key, search.path, labels | entry, not (track or search.is_direct))
        if search.hmms:
            yield InputPaths("search_files", key, search.hmms, {"role": "hmms", **entry})
