"""The study's own numbers, for the methods page."""

from benchmark_assets.pages.experiment import Experiment, Row


def worked_example(experiment: Experiment) -> Row | None:
    """The first leader that has a call, with its metrics on all annotations, raw and dedup."""
    leaders = [
        row
        for row in experiment.rankings
        if (row["rank"], row["stratum_axis"], row["dedup_or_raw"]) == (1, "all", "raw") and row["fmax"] > 0
    ]
    if not leaders:
        return None
    leader = min(leaders, key=lambda row: row["relative"] is None)
    search = {name: leader[name] for name in ("tool", "relative", "truth_set")} | {"setting": leader["best_setting"]}
    example: Row = {**search, "raw": {}, "dedup": {}}
    for row in experiment.snapshot.rows("scores", **search):
        if row["stratum_axis"] == "all":
            example[row["dedup_or_raw"]][row["metric"]] = row["value"]
    return example
