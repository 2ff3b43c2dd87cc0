"""The lineage of a tool's gap to the leader, and of its cross-fitted Fmax."""

from collections import defaultdict
from dataclasses import replace

from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.explain.ranking import GAP, Ranking, explain_standing
from benchmark_assets.statistics.ranking import Entry
from benchmark_assets.store.records import Shard
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.explain.scores import choose_stratum, load_stratum
from benchmark_assets.tracks.proteins.scores.rankings import CROSS_FITTED
from benchmark_assets.tracks.proteins.scores.scoring import HALVES
from benchmark_assets.tracks.proteins.scores.truth import Truth


def explain_ranking(snapshot: Snapshot, question: Question) -> Explanation:
    rankings = snapshot.published_table("rankings").to_pylist()
    wanted = {"relative": question.relative, "truth_set": question.truth_set, "dedup_or_raw": question.calls}
    chosen = choose(rankings, {"tool": question.tool, **wanted})
    truth = {name: chosen[name] for name in ("truth_set", "relative")}
    axis, bin = choose_stratum(Truth(snapshot.table("strata", **truth)), question.stratum)
    board = truth | {"dedup_or_raw": question.calls, "stratum_axis": axis, "stratum_bin": bin}
    shards: list[Shard] = []

    def settings(tool: str) -> list[Entry]:
        scores: dict[str, dict[str, float]] = defaultdict(dict)
        for row in snapshot.matching("scores", None, "metric", ["fmax", *HALVES], tool=tool, **board).to_pylist():
            scores[row["setting"]][row["metric"]] = row["value"]
        return [
            Entry(tool, setting, own["fmax"], [own[half] for half in HALVES if half in own] or None)
            for setting, own in scores.items()
        ]

    def rescore(tool: str, setting: str) -> Entry:
        search = {"tool": tool, "setting": setting, **truth}
        shards.extend(snapshot.shards("scores", **search))
        stratum = load_stratum(snapshot, search, question)
        halves = stratum.curve.fmax_of_halves(stratum.members.is_second_half(snapshot.study.bootstrap))
        return Entry(tool, setting, stratum.curve.fmax, halves)

    standings = [row for row in rankings if board.items() <= row.items()]
    number = {"experiment": chosen["experiment"], "tool": question.tool, **board, "metric": question.metric}
    explanation = explain_standing(Ranking("fmax", "Fmax", standings, settings, rescore), number)
    return replace(explanation, **lineage(snapshot, shards, truth_set=truth["truth_set"]))


EXPLAINER = Explainer((GAP, CROSS_FITTED), explain_ranking, ("relative", "truth_set", "calls", "stratum"))
