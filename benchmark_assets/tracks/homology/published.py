"""The track's published results, as the explanations, the leaderboard, the site and the export read them."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from benchmark_assets.engine.table import Table
from benchmark_assets.explain.explanation import Row
from benchmark_assets.searches.finding import SEARCH_LABELS
from benchmark_assets.store.records import Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.search import DEFAULT_SETTING
from benchmark_assets.tracks.homology.pairs.metrics import N_POSSIBLE, N_QUERIES, TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.sieve import Pairs
from benchmark_assets.tracks.homology.pairs.truth import PairTruth
from benchmark_assets.tracks.homology.rows import PAIR_COLUMNS, sift
from benchmark_assets.tracks.homology.sources import searches_among
from benchmark_assets.tracks.proteins.calls.facts import HitFacts

BOARD = ("relative", "truth_set", "level", "stratum_axis", "stratum_bin")


@dataclass(frozen=True)
class Board:
    """The tools of one truth, level and stratum."""

    relative: str | None
    truth_set: str | None
    level: str
    stratum_axis: str
    stratum_bin: str
    standings: Sequence[Row]  # Best first. There are none where no query is asked.
    scores: dict[tuple[str, str], dict[str, Row]]  # By tool and setting, then by metric.
    n_queries: int
    n_possible: int
    tools: Collection[str]  # All that have scores, also once it is narrowed.

    @property
    def labels(self) -> dict[str, str | None]:
        return {name: getattr(self, name) for name in BOARD}

    @property
    def stratum(self) -> str:
        return stratum_name(self.stratum_axis, self.stratum_bin)

    @property
    def against(self) -> str:
        return f"{self.truth_set}, against {self.relative}" if self.relative else "SCOP domains, all against all"

    @cached_property
    def shown(self) -> list[tuple[str, str]]:
        """Each tool and the best of its settings here, best first."""
        best: dict[str, str] = {}
        for tool, setting in sorted(self.scores, key=lambda own: (-(self.sensitivity(*own)["value"] or 0), own)):
            best.setdefault(tool, setting)
        return list(best.items())

    def sensitivity(self, tool: str, setting: str) -> Row:
        return self.scores[tool, setting][TO_FIRST_FALSE.name]

    def standing(self, tool: str, setting: str) -> Row:
        """Empty unless the tool is ranked at this setting."""
        return next((row for row in self.standings if (row["tool"], row["best_setting"]) == (tool, setting)), {})

    def narrowed(self, has: Callable[[str, str], bool]) -> Board:
        """With only some tools or settings. The ranks remain those among all."""
        return replace(self, scores={search: own for search, own in self.scores.items() if has(*search)})


def lineup(boards: Sequence[Board]) -> dict[str, tuple[str, str]]:
    """One setting of each tool for all these boards, by its name in a row: that which has the highest total."""
    totals: dict[tuple[str, str], float] = defaultdict(float)
    for board in boards:
        for search in board.scores:
            totals[search] += board.sensitivity(*search)["value"] or 0
    settings = defaultdict(list)
    for tool, setting in sorted(totals, key=lambda search: (-totals[search], search)):
        settings[tool].append(setting)
    return {row_name(tool, own[0]): (tool, own[0]) for tool, own in settings.items()}


def row_name(tool: str, setting: str) -> str:
    return tool if setting == DEFAULT_SETTING else f"{tool} · {setting}"


def stratum_name(axis: str, bin: str) -> str:
    """As `--stratum` takes it."""
    return "all" if axis == "all" else f"{axis}={bin}"


class Published:
    """Results that were made before the track existed have none of its tables, and so no searches and no boards."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.store = snapshot, snapshot.store
        self.is_scored = "homology" in snapshot.assets

    def shards(self, schema: type[Table], **labels: str | None) -> Sequence[Shard]:
        return self.snapshot.sound(self.snapshot.shards(schema.table_name(), **labels))

    @cached_property
    def searches(self) -> dict[tuple[str | None, ...], Shard]:
        """The shard that has each search's pairs, or the reason why it has none. By tool, setting and relative."""

        def all_shards(schema: type[Table]) -> Sequence[Shard]:
            is_there = self.is_scored and schema.table_name() in self.snapshot.assets
            return self.snapshot.manifest(schema.table_name()).shards if is_there else ()

        return {search: shard for search, (_, shard) in searches_among(all_shards).items()}

    @cached_property
    def chance(self) -> list[Row]:
        """The rows of `decoys`, and those of `scop_evalues` in the same form, without a relative."""
        of_scop = self.snapshot.rows("scop_evalues")
        as_decoys = (row | {"relative": None, "truth_set": None, "cutoff": row["evalue"]} for row in of_scop)
        return [*as_decoys, *self.snapshot.rows("decoys")]

    def chance_of(self, relative: str | None) -> list[Row]:
        """Those of a relative's decoys, or SCOP's."""
        decoys = [decoy for decoy, real in self.snapshot.study.decoys.items() if real == relative]
        return [row for row in self.chance if row["relative"] in (decoys if relative else [None])]

    def search_rows(self) -> list[Row]:
        return [dict(zip(SEARCH_LABELS, search, strict=True)) for search in self.searches]

    def not_run(self, board: Board) -> dict[str, str]:
        """The tools of a board's track that have no score on it, each with the reason."""
        reasons = dict.fromkeys(self._tools[board.relative is None], "no file for this relative")
        for (tool, _, relative), shard in self._unfinished:
            if relative == board.relative:
                reasons[str(tool)] = str(shard.reason)
        return {tool: reason for tool, reason in reasons.items() if tool not in board.tools}

    @cached_property
    def _tools(self) -> dict[bool, list[str]]:
        """By whether they are SCOP's."""
        return {
            is_scop: sorted({str(tool) for tool, _, relative in self.searches if (relative is None) == is_scop})
            for is_scop in (True, False)
        }

    @cached_property
    def _unfinished(self) -> list[tuple[tuple[str | None, ...], Shard]]:
        return [(search, shard) for search, shard in self.searches.items() if shard.status != "done"]

    def pairs(self, tool: str, setting: str, relative: str | None, truth: PairTruth) -> Pairs:
        shard = self.searches[tool, setting, relative]
        parts = self.store.read_parts(self.snapshot.sound([shard]), PAIR_COLUMNS, True)
        return sift(parts, [truth], HitFacts.of(shard).lower_is_better)[0]

    def boards(self) -> Iterator[Board]:
        """SCOP's first, and then by truth set and relative, in the study's order."""
        standings = defaultdict(list)
        for row in self.snapshot.rows("homology_rankings"):
            standings[tuple(row[name] for name in BOARD)].append(row)
        scores: dict[tuple[str, ...], dict[tuple[str, str], dict[str, Row]]] = defaultdict(lambda: defaultdict(dict))
        for row in self.snapshot.rows("homology"):
            scores[tuple(row[name] for name in BOARD)][row["tool"], row["setting"]][row["metric"]] = row
        study = self.snapshot.study
        relatives, truth_sets = [None, *study.relatives], [None, *study.truth_sets]
        for key in sorted(scores, key=lambda key: (truth_sets.index(key[1]), relatives.index(key[0]))):
            own = dict(scores[key])
            counts = {metric.name: int(own[min(own)][metric.name]["value"]) for metric in (N_QUERIES, N_POSSIBLE)}
            labels: Row = dict(zip(BOARD, key, strict=True)) | counts
            yield Board(**labels, standings=standings[key], scores=own, tools={tool for tool, _ in own})
