"""The lineage of a cost, down to the rows of traces."""

from collections.abc import Iterator, Sequence

from benchmark_assets.costs.stored import completed, recomputed_costs, stored_executions
from benchmark_assets.explain.choosing import choose
from benchmark_assets.explain.explanation import Explanation, Row, Section, lineage
from benchmark_assets.explain.question import Explainer, Question
from benchmark_assets.store.snapshot import Snapshot, rows_equal_to
from benchmark_assets.text_table import shown

_KEY = ("track", "tool", "setting", "stage")
_EXECUTION = ("name", "relative", "cpus", "gpus", "realtime_s", "peak_rss_bytes", "file", "line")
_MEASURED = {
    "n_tasks": "the executions that count",
    "n_relatives": "the distinct relatives of {counted:,} executions",
    "wall_s": "the sum of realtime_s over {counted:,} executions",
    "core_hours": "the sum of cpus x realtime_s / 3600 over {counted:,} executions",
    "gpu_hours": "the sum of gpus x realtime_s / 3600 over {counted:,} executions",
    "wasted_core_hours": "the sum of cpus x realtime_s / 3600 over {wasted:,} wasted executions",
    "peak_rss_bytes": "the largest peak_rss_bytes of {counted:,} executions",
}


def explainer(snapshot: Snapshot) -> Explainer:
    metrics = [name for name, kind in snapshot.manifest("compute").columns.items() if kind != "string"]
    return Explainer(metrics, explain_cost, options=("setting", "stage", "track"))


def explain_cost(snapshot: Snapshot, question: Question) -> Explanation:
    costs = completed(snapshot.published_table("compute")).to_pylist()
    # Of a tool in several tracks, the first is meant unless another is named.
    track = question.track or next((row["track"] for row in costs if row["tool"] == question.tool), None)
    searches = any((row["tool"], row["stage"]) == (question.tool, "search") for row in costs)
    stage = question.stage or ("search" if searches else None)
    wanted = {"tool": question.tool, "track": track, "stage": stage, "setting": question.setting}
    published = choose(costs, wanted)
    key = {name: published[name] for name in _KEY}
    bases = rows_equal_to(completed(snapshot.table("cost_bases")), key)
    executions = rows_equal_to(stored_executions(snapshot), key)
    (cost,) = rows_equal_to(recomputed_costs(snapshot), key).to_pylist()
    rows = [row for row in executions.to_pylist() if not row["is_on_decoy"]]
    counted, wasted = ([row for row in rows if row["is_counted"] is side] for side in (True, False))
    sections = [
        Section("executions", f"The {len(counted):,} executions that count, dearest first", _listing(counted)),
        Section("wasted", f"The {len(wasted):,} that were wasted", _listing(wasted, "why_wasted")),
    ]
    return Explanation(
        {"experiment": published["experiment"], **key, "metric": question.metric},
        published[question.metric],
        cost[question.metric],
        list(_formula(question.metric, cost, bases.to_pylist()[0], counted, wasted)),
        [] if cost["source"] == "reported" else sections,
        published["note"],
        **lineage(snapshot, snapshot.shards("compute")),
    )


def _listing(executions: Sequence[Row], *columns: str) -> list[Row]:
    ordered = sorted(executions, key=lambda row: -(row["cpus"] or 1) * (row["realtime_s"] or 0))
    return [{name: row[name] for name in (*_EXECUTION, *columns)} for row in ordered]


def _formula(metric: str, cost: Row, basis: Row, counted: Sequence[Row], wasted: Sequence[Row]) -> Iterator[str]:
    if metric == "cost_usd_est":
        per, words = ("_per_1000_queries", " per 1,000 queries") if basis["n_study_queries"] is not None else ("", "")
        rates = [
            (f"{unit}_hours{per}", basis[f"usd_per_{unit}_hour"])
            for unit in ("core", "gpu")
            if unit == "core" or cost[f"gpu_hours{per}"] is not None
        ]
        for rate, _ in rates:
            yield from _formula(rate, cost, basis, counted, wasted)
        terms = " + ".join(f"{shown(cost[rate])} x ${price:g}" for rate, price in rates)
        yield f"cost_usd_est = hours{words} x price = {terms} = {shown(cost[metric])}"
    elif (hours := metric.removesuffix("_per_1000_queries")) != metric:
        yield from _formula(hours, cost, basis, counted, wasted)
        stated = [basis["reported_n_queries"]] if cost["source"] == "reported" else [r["n_queries"] for r in counted]
        default = None if basis["has_foreign_queries"] else basis["n_study_queries"]
        queries = " or ".join(sorted({shown(number or default) for number in stated})) or "-"
        relatives = 1 if cost["n_relatives"] == 0 else cost["n_relatives"]
        yield (
            f"{metric} = hours / relatives / queries searched x 1000"
            f" = {shown(cost[hours])} / {shown(relatives)} / {queries} x 1000 = {shown(cost[metric])}"
        )
    elif cost["source"] == "reported":
        yield f"{metric} = {shown(cost[metric])}, as typed under compute.reported in the study. It was not measured."
    else:
        yield f"{metric} = {_MEASURED[metric].format(counted=len(counted), wasted=len(wasted))} = {shown(cost[metric])}"
