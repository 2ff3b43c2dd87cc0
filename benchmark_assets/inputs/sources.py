"""The paths and downloads that a study names, by the source asset that lists their files."""

from collections import defaultdict
from collections.abc import Iterator

from benchmark_assets.inputs.commands import command_files
from benchmark_assets.study.input_paths import InputPaths
from benchmark_assets.study.model import Study
from benchmark_assets.study.section import Remote

# The sources whose files land one by one, and of which a study may lack some.
TOOL_OUTPUTS = ("search_files", "trace_files", "prediction_files")


def named_paths(study: Study) -> dict[str, list[InputPaths]]:
    sources = defaultdict(list)
    for named in (*study.input_paths(), *_command_paths(study)):
        sources[named.source].append(named)
    return dict(sources)


def _command_paths(study: Study) -> Iterator[InputPaths]:
    for entry, search in enumerate(study.all_searches):
        for role, paths in command_files(search, study.file.parent).items():
            yield InputPaths(
                "search_files", f"the command of {search.tool}", [*paths], {"role": role, "entry": str(entry)}
            )


def remotes(study: Study, source: str | None = None) -> list[Remote]:
    """The downloads of one source, or of the whole study."""
    chosen = [named for named in study.input_paths() if source in (None, named.source)]
    return [location for named in chosen for location in named.paths if isinstance(location, Remote)]
