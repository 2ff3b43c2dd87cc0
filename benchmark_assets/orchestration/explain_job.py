"""`explain` as a job, for those who work in the Dagster UI."""

from contextlib import suppress
from typing import Any

import dagster as dg
from pydantic import Field

import benchmark_assets
from benchmark_assets.errors import BenchmarkError
from benchmark_assets.inputs.scan import find_all
from benchmark_assets.orchestration.logs import as_failure
from benchmark_assets.orchestration.metadata import as_text
from benchmark_assets.store.folder import Store
from benchmark_assets.store.records import Labels
from benchmark_assets.study.model import Study


class Number(dg.Config):
    tool: str
    metric: str = Field(default="fmax", description="A score, a column of compute, or a cluster figure.")
    setting: str | None = None
    relative: str | None = None
    truth_set: str | None = None
    calls: str = Field(default="raw", description="raw, dedup or projected.")
    stratum: str = Field(default="all", description="AXIS=BIN, such as length=61-120.")
    stage: str | None = Field(default=None, description="For a cost: search or build.")
    scope: str | None = Field(default=None, description="For a cluster figure.")
    level: str | None = Field(default=None, description="For a score of pairs: family, superfamily or fold.")
    track: str | None = Field(default=None, description="Whose number it is, where two tracks have the tool.")
    protein: str | None = Field(default=None, description="Also draw the calls on this query.")
    family: str | None = Field(default=None, description="Also show how this family fared.")


def explain_job(study: Study, store: Store) -> dg.JobDefinition:
    @dg.op
    def explain_number(context: dg.OpExecutionContext, config: Number) -> None:
        with as_failure():
            explanation = benchmark_assets.open(store.out).explain(**config.model_dump())
        context.log.info(str(explanation))
        context.add_output_metadata({"explanation": as_text(str(explanation)), "matches": explanation.matches})
        if not explanation.matches:
            raise dg.Failure("The recomputed value differs from the published one.")

    @dg.job(
        description="The lineage of one published number. The launchpad starts from an example: edit it.",
        config={"ops": {"explain_number": {"config": _example(study, store)}}},
    )
    def explain() -> None:
        explain_number()

    return explain


def _example(study: Study, store: Store) -> dict[str, Any]:
    """A number of the study's first tool. It is worked out from the study, which may not have been run yet."""
    if study.searches:
        search = study.searches[0]
        relative = None if search.is_direct else search.relative or next(iter(study.relatives))
        found = _first_file(study, store, entry="0")
        return {
            "tool": search.tool,
            "metric": "fmax",
            "setting": found.get("setting", next(iter(search.options))),
            **({"relative": found.get("relative", relative)} if relative else {}),
            "truth_set": next(iter(study.truth_sets)),
        }
    if study.all_searches:
        search = study.all_searches[0]
        setting = _first_file(study, store, entry="0").get("setting", next(iter(search.options)))
        return {"tool": search.tool, "metric": "sensitivity_to_first_fp", "setting": setting, "level": "superfamily"}
    assert study.clusters
    entry = study.clusters.predictions[0]
    scopes = entry.scopes or list(study.clusters.scopes)
    return {"tool": entry.tool, "metric": "detection.recall", **({"scope": scopes[0]} if scopes else {})}


def _first_file(study: Study, store: Store, entry: str) -> Labels:
    """The labels of a search's first file that has scores. A wrong path is for a run or a tick to report."""
    provenance = store.provenance()
    refusals = " ".join(provenance["refused"]) if provenance else ""
    with suppress(BenchmarkError):
        for file in find_all(study, store):
            is_hits = file.labels.get("role") == "hits" and file.labels["entry"] == entry
            if is_hits and file.name not in refusals and file.labels["relative"] not in study.decoys:
                return file.labels
    return {}
