"""`explain` as a job, for those who work in the Dagster UI."""

from pathlib import Path

import dagster as dg
from pydantic import Field

from benchmark_assets.orchestration.resources import as_failure


class Number(dg.Config):
    tool: str
    metric: str = Field(default="fmax", description="A score, a column of compute, or a cluster figure.")
    setting: str | None = None
    relative: str | None = None
    truth_set: str | None = None
    calls: str = Field(default="raw", description="raw or dedup.")
    stratum: str = Field(default="all", description="AXIS=BIN, such as length=61-120.")
    stage: str | None = Field(default=None, description="For a cost: search or build.")
    scope: str | None = Field(default=None, description="For a cluster figure.")
    protein: str | None = Field(default=None, description="Also draw the calls on this query.")


def explain_job(out: Path) -> dg.JobDefinition:
    @dg.op
    def explain_number(context: dg.OpExecutionContext, config: Number) -> None:
        import benchmark_assets

        with as_failure():
            explanation = benchmark_assets.open(out).explain(**config.model_dump())
        context.log.info(str(explanation))
        # Indented, it is a code block whatever users' names hold.
        text = "\n".join(f"    {line}" for line in str(explanation).splitlines())
        context.add_output_metadata({"explanation": dg.MetadataValue.md(text), "matches": explanation.matches})
        if not explanation.matches:
            raise dg.Failure("The recomputed value differs from the published one.")

    @dg.job(description="The lineage of one published number. Name it in the launchpad.")
    def explain() -> None:
        explain_number()

    return explain
