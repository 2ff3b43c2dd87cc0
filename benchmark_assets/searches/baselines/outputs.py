"""The hit files that the baselines left, for the step that reads them."""

from benchmark_assets.engine.planner import Planner
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inputs.scan import input_file
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.store.records import InputFile, describe


def baseline_files(planner: Planner) -> list[InputFile]:
    """One file for each baseline search, labelled like the files of any other tool."""
    store, files = planner.store, []
    for shard in planner.select(BaselineRuns):
        if not (name := shard.facts.get("hits")):
            continue
        if not store.checksums.matches(store.out / name, shard.facts["sha256"]):
            raise BenchmarkError(
                f"{store.out / name}, the output of {describe(shard.labels)}, is missing or damaged. "
                "Materialize baseline_runs to search again."
            )
        labels = {"role": "hits", **shard.labels, "entry": shard.facts["entry"]}
        files.append(input_file(store, name, store.out / name, labels))
    return files
