"""What the searches of one track are run on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Selection
from benchmark_assets.errors import UsageError
from benchmark_assets.study.model import Study
from benchmark_assets.study.search import Search


@dataclass(frozen=True)
class SearchSpace:
    track: str  # As `baseline_runs` and `compute` name it.
    section: str | None  # The study's key for the track. The protein track has none.
    # It has `protein` and `sequence`. The queries' shard is the one without a relative.
    sequences: type[Table]
    # What each search is run against. None stands for the queries themselves.
    relatives: Callable[[Study], Sequence[str | None]] = lambda study: [None]
    # The column that changes with a sequence, and is the quickest to read.
    content: str = "sequence"

    def entries(self, study: Study) -> dict[str, Search]:
        """The track's searches, by the `entry` label of their files."""
        own = set(map(id, study.searches_by_track.get(self.section, [])))
        return {str(at): entry for at, entry in enumerate(study.all_searches) if id(entry) in own}

    def relatives_of(self, study: Study, entry: Search) -> Sequence[str | None]:
        return [entry.relative] if entry.is_direct or entry.relative else self.relatives(study)

    def select(self, planner: Planner, relative: str | None) -> Selection:
        shards = [shard for shard in planner.select(self.sequences) if shard.labels.get("relative") == relative]
        return Selection(self.sequences, shards)

    def invalid(self, study: Study, entry: Search, problem: str) -> UsageError:
        index = [other is entry for other in study.searches_by_track[self.section]].index(True)
        key = ".".join(filter(None, [self.section, "searches", str(index)]))
        return UsageError(f"{study.file} ({key}): {problem}.")
