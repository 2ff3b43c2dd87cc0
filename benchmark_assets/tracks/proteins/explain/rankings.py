"""The lineage of a tool's gap to the leader, and of its cross-fitted Fmax."""

from dataclasses import replace

from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.statistics.resampling import MIN_GROUPS, half_weights
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.proteins.explain.scores import choose_stratum, load_stratum
from benchmark_assets.tracks.proteins.scores.stratum import Stratum, Truth

_HALVES = ("fmax_first_half", "fmax_second_half")


def explain_ranking(snapshot: Snapshot, question: Question) -> Explanation:
    rankings = snapshot.published_table("rankings").to_pylist()
    wanted = {"relative": question.relative, "truth_set": question.truth_set, "dedup_or_raw": question.calls}
    chosen = choose(rankings, {"tool": question.tool, **wanted})
    board = {name: chosen[name] for name in ("truth_set", "relative")}
    axis, bin = choose_stratum(Truth(snapshot.table("strata", **board)), question.stratum)
    number = board | {"dedup_or_raw": question.calls, "stratum_axis": axis, "stratum_bin": bin}
    rivals = [row for row in rankings if number.items() <= row.items()]
    own = next(row for row in rivals if row["tool"] == question.tool)
    searches = []

    def stratum_of(tool: str, setting: str) -> Stratum:
        searches.append({"tool": tool, "setting": setting, **board})
        return load_stratum(snapshot, searches[-1], question)

    explanation = Explanation(
        {"experiment": own["experiment"], "tool": question.tool, **number, "metric": question.metric},
        own[question.metric],
        None,
        [f"The stratum has fewer than {MIN_GROUPS} groups of proteins, which are too few to halve."],
        [],
    )
    if question.metric == "gap_to_leader":
        leader, fmax = (stratum_of(row["tool"], row["best_setting"]).curve.fmax for row in (rivals[0], own))
        formula = (
            f"Fmax of {rivals[0]['tool']} - Fmax of {question.tool} = {leader:.6f} - {fmax:.6f} = {leader - fmax:.6f}"
        )
        columns = ("rank", "tool", "best_setting", "fmax", "gap_ci_low", "gap_ci_high", "is_distinguishable")
        explanation = replace(
            explanation,
            recomputed=leader - fmax,
            formula=[formula, "The interval is from paired resamples, and holds for every pair of tools at once."],
            sections=[Section("tools", "The tools", [{name: row[name] for name in columns} for row in rivals])],
            note=own["note"],
            interval=None if own["note"] else (own["gap_ci_low"], own["gap_ci_high"]),
        )
    elif settings := _halves(snapshot, question.tool, number):
        values, formula_lines = [], []
        for picked_on, half in enumerate(_HALVES):
            setting = max(settings, key=lambda row: row[half])["setting"]
            stratum = stratum_of(question.tool, setting)
            weights = half_weights(snapshot.study.bootstrap, stratum.n_groups)
            values.append(float(stratum.grouped_curve.fmax(weights)[1 - picked_on]))
            formula_lines.append(
                f"{setting} is best on half {picked_on + 1}, and has Fmax {values[-1]:.6f} on the other."
            )
        explanation = replace(
            explanation,
            recomputed=sum(values) / 2,
            formula=[*formula_lines, f"({values[0]:.6f} + {values[1]:.6f}) / 2 = {sum(values) / 2:.6f}"],
            sections=[Section("settings", "The settings that were tried", settings)],
        )
    shards = [shard for search in searches for shard in snapshot.shards("scores", **search)]
    return replace(explanation, **lineage(snapshot, shards, truth_set=board["truth_set"]))


def _halves(snapshot: Snapshot, tool: str, number: Row) -> list[Row]:
    board = {name: number[name] for name in ("truth_set", "relative")}
    settings: dict[str, Row] = {}
    for row in snapshot.matching("scores", None, "metric", _HALVES, tool=tool, **board).to_pylist():
        if number.items() <= row.items():
            settings.setdefault(row["setting"], {"setting": row["setting"]})[row["metric"]] = row["value"]
    return [settings[name] for name in sorted(settings)]


EXPLAINER = Explainer(("gap_to_leader", "cross_fitted_fmax"), explain_ranking)
