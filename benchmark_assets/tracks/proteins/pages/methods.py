"""The study's own numbers, for the methods page."""

from benchmark_assets.pages.experiment import Experiment, Row

# A page opens on the first that its experiment has. Format 1 has no projected calls.
CALL_SETS = ("projected", "raw", "dedup")


def call_sets(experiment: Experiment) -> list[str]:
    present = {row["dedup_or_raw"] for row in experiment.coverage}
    return [calls for calls in CALL_SETS if calls in present] or list(CALL_SETS)


def worked_example(experiment: Experiment) -> Row | None:
    """The first leader that has a correct call, on all annotations: its metrics, and its Fmax on each call set."""
    calls, *_ = known = call_sets(experiment)
    leaders = [
        row
        for row in experiment.rankings
        if (row["rank"], row["stratum_axis"], row["dedup_or_raw"]) == (1, "all", calls) and row["fmax"] > 0
    ]
    if not leaders:
        return None
    leader = min(leaders, key=lambda row: row["relative"] is None)
    search = {name: leader[name] for name in ("tool", "relative", "truth_set")} | {"setting": leader["best_setting"]}
    rows = experiment.snapshot.rows("scores", **search)
    scores = {(row["dedup_or_raw"], row["metric"]): row["value"] for row in rows if row["stratum_axis"] == "all"}
    return search | {
        "calls": calls,
        "metrics": {metric: value for (of, metric), value in scores.items() if of == calls},
        "fmax": {each: scores[each, "fmax"] for each in known if (each, "fmax") in scores},
    }


def flawless_scores(experiment: Experiment) -> dict[str, dict[str, float | None]]:
    """Fmax by truth set and call set."""
    scores: dict[str, dict[str, float | None]] = {}
    for row in experiment.snapshot.rows("flawless_scores"):
        scores.setdefault(row["truth_set"], {})[row["dedup_or_raw"]] = row["fmax"]
    return scores
