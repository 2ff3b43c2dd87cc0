"""The lineage of a tool's gap to the leader, and of its cross-fitted sensitivity."""

from dataclasses import replace

from benchmark_assets.errors import UsageError
from benchmark_assets.explain.explanation import Explanation, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.explain.ranking import GAP, Ranking, explain_standing
from benchmark_assets.statistics.ranking import Entry
from benchmark_assets.store.records import Shard, describe
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.homology.explain.scores import choose_scope, choose_search
from benchmark_assets.tracks.homology.pairs.metrics import TO_FIRST_FALSE
from benchmark_assets.tracks.homology.pairs.sensitivity import JudgedPairs, Stratum
from benchmark_assets.tracks.homology.published import Published
from benchmark_assets.tracks.homology.rankings import CROSS_FITTED, entry_of
from benchmark_assets.tracks.homology.rows import SENSITIVITY_COLUMNS, sensitivities_by_search
from benchmark_assets.tracks.homology.truths import load_truth


def explain_ranking(snapshot: Snapshot, question: Question) -> Explanation:
    published, bootstrap = Published(snapshot), snapshot.study.bootstrap
    chosen = choose_search(published, question, has_setting=False)
    relative, truth_set = chosen["relative"], chosen["truth_set"]
    truth = load_truth(published, relative, truth_set)
    scope = choose_scope(truth, question.level, question.stratum)
    board = {"relative": relative, "truth_set": truth_set, **scope.labels}
    standings = snapshot.published_table("homology_rankings", **board).to_pylist()
    if all(row["tool"] != question.tool for row in standings):
        reason = "it was not run" if len(scope.asked) else "no query is asked"
        raise UsageError(f"{question.tool} is not ranked on {describe(board)}: {reason}.")
    shards: list[Shard] = []

    def settings(tool: str) -> list[Entry]:
        rows = snapshot.table("query_sensitivities", SENSITIVITY_COLUMNS, **chosen, level=scope.level.name)
        searches = sensitivities_by_search(rows, truth).items()
        return [entry_of(tool, setting, values[scope.asked], scope, bootstrap) for (_, setting, _), values in searches]

    def rescore(tool: str, setting: str) -> Entry:
        shards.extend(snapshot.shards("query_sensitivities", tool=tool, setting=setting, relative=relative))
        stratum = Stratum(JudgedPairs(published.pairs(tool, setting, relative, truth), scope.level), scope)
        return entry_of(tool, setting, stratum.sensitivities(), scope, bootstrap)

    number = {"experiment": standings[0]["experiment"], "tool": question.tool, **board, "metric": question.metric}
    explanation = explain_standing(Ranking(TO_FIRST_FALSE.name, "sensitivity", standings, settings, rescore), number)
    return replace(explanation, **lineage(snapshot, shards, truth_set=truth_set))


EXPLAINER = Explainer((GAP, CROSS_FITTED), explain_ranking, ("relative", "truth_set", "level", "stratum"))
