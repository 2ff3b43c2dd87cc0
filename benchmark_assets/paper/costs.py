"""The costs in the export, for the tools of every track."""

from typing import Any

from benchmark_assets.costs.stored import recomputed_costs
from benchmark_assets.figures.figure import Row
from benchmark_assets.paper.parts import SIGNIFICANT, Cell, Number, Paper, Selection, Table
from benchmark_assets.paper.wording import in_words
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.compute import Prices
from benchmark_assets.study.search import DEFAULT_SETTING

GIB = 2**30
TOTAL_MARK = "*"


def priced_costs(snapshot: Snapshot, selection: Selection) -> list[Row]:
    """The rows of `compute`, at the prices asked for."""
    prices = _prices(snapshot, selection)
    rates = {"usd_per_core_hour": prices.cpu_hour, "usd_per_gpu_hour": prices.gpu_hour}
    costs = recomputed_costs(snapshot, prices).to_pylist() if selection.prices else snapshot.rows("compute")
    # Format 1 has costs of the protein track alone.
    return [{"track": "proteins"} | cost | rates for cost in costs]


def price_words(snapshot: Snapshot, selection: Selection) -> dict[str, str]:
    return {name: f"{price:.15g}" for name, price in _prices(snapshot, selection)}


def paper(snapshot: Snapshot, selection: Selection) -> Paper:
    costs = [cost for cost in priced_costs(snapshot, selection) if selection.has(cost["tool"], cost["setting"])]
    if not (known := [cost for cost in costs if cost["source"]]):
        return Paper()
    prices = "${cpu_hour} a core-hour and ${gpu_hour} a GPU-hour".format_map(price_words(snapshot, selection))
    caption = (
        f"{snapshot.study.name}. Hours and dollars are for 1,000 queries against one relative, or, where marked "
        f"{TOTAL_MARK}, for a whole run or build. Prices are {prices}, and memory is not priced. Unknown GPU-hours are "
        "not in the dollars. The CSV file has the hardware, and a note on each unknown figure."
    )
    has_several_tracks = len({cost["track"] for cost in costs}) > 1
    cells = [_cells(cost, has_several_tracks) for cost in costs]
    for heading, column in (("GPU-hours", "gpu_hours"), ("Peak memory (GiB)", "peak_rss_bytes")):
        if all(cost[column] is None for cost in costs):
            for row in cells:
                del row[heading]
    methods = [f"Compute was counted as reserved cores or GPUs times wall time, and priced at {prices}."]
    if reported := dict.fromkeys(cost["tool"] for cost in known if cost["source"] == "reported"):
        methods.append(f"Those of {in_words(reported)} were reported in the study, and not measured by the platform.")
    if hardware := sorted({cost["hardware"] for cost in known} - {None}):
        methods.append(f"The hardware was: {'; '.join(hardware)}.")
    return Paper(tables=[Table("costs", "Compute cost", caption, cells, costs)], methods=methods)


def _prices(snapshot: Snapshot, selection: Selection) -> Prices:
    return snapshot.study.compute.prices.model_copy(update=selection.prices)


def _is_total(cost: Row) -> bool:
    return cost["core_hours_per_1000_queries"] is None


def _hours(cost: Row, name: str) -> Any:
    return cost[name if _is_total(cost) else f"{name}_per_1000_queries"]


def _cells(cost: Row, names_track: bool) -> dict[str, Cell]:
    def amount(value: float | None, mark: str = TOTAL_MARK * _is_total(cost)) -> Number:
        return Number(value, form=SIGNIFICANT, mark=mark, missing="unknown")

    is_build = cost["stage"] == "build"
    name = cost["tool"] if cost["setting"] in (None, DEFAULT_SETTING) else f"{cost['tool']} · {cost['setting']}"
    kind = ", ".join([cost["track"]] * names_track + ["build"] * is_build)
    return {
        "Tool": f"{name} ({kind})" if kind else name,
        "Core-hours": amount(_hours(cost, "core_hours")),
        "GPU-hours": amount(_hours(cost, "gpu_hours")),
        "Dollars": "" if is_build else amount(cost["cost_usd_est"]),
        "Peak memory (GiB)": amount(cost["peak_rss_bytes"] and cost["peak_rss_bytes"] / GIB, ""),
        "Source": cost["source"] or "",
    }
