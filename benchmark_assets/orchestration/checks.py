"""The steps' checks as Dagster's asset checks. They have run, in the workers, before a shard is stored."""

from collections.abc import Collection, Sequence

import dagster as dg

from benchmark_assets.engine.graph import Graph
from benchmark_assets.engine.step import Check
from benchmark_assets.engine.table import SCHEMA_CHECK
from benchmark_assets.errors import CheckError
from benchmark_assets.orchestration.keys import asset_key
from benchmark_assets.orchestration.metadata import as_table
from benchmark_assets.store.records import Manifest

SCHEMA = Check(SCHEMA_CHECK, "Columns, types, ranges and the key agree with the table's Pandera model.")
ACCEPTED = Check(
    "inputs_accepted", "Fails if the table lacks an input, because that was refused or left out by `only`.", False
)
MAX_FINDINGS_DESCRIBED = 3
MAX_FINDINGS_LISTED = 200


def checks_of(graph: Graph, asset: str) -> list[Check]:
    return [SCHEMA, *graph.assets[asset].checks, *([ACCEPTED] if graph.steps[asset].survives_refusals else [])]


def check_specs(graph: Graph, asset: str) -> list[dg.AssetCheckSpec]:
    return [check_spec(graph, asset, check) for check in checks_of(graph, asset)]


def check_results(
    graph: Graph, manifest: Manifest, selected: Collection[dg.AssetCheckKey]
) -> list[dg.AssetCheckResult]:
    def findings(check: Check) -> list[str]:
        if check is ACCEPTED:
            return [str(shard.reason) for shard in manifest.shards if shard.status in ("refused", "pending")]
        found = (finding for shard in manifest.shards for finding in shard.findings if finding.check == check.name)
        return [f"{finding.count:,} {finding.detail}." for finding in found]

    return [
        check_result(graph, manifest.asset, check, findings(check)) for check in _among(graph, manifest.asset, selected)
    ]


def failed_check(graph: Graph, error: CheckError, selected: Collection[dg.AssetCheckKey]) -> list[dg.AssetCheckResult]:
    checks = _among(graph, error.table, selected) if error.table in graph.assets else []
    return [check_result(graph, error.table, check, [error.detail]) for check in checks if check.name == error.check]


def _among(graph: Graph, asset: str, selected: Collection[dg.AssetCheckKey]) -> list[Check]:
    key = asset_key(graph.study, asset)
    return [check for check in checks_of(graph, asset) if dg.AssetCheckKey(key, check.name) in selected]


def check_spec(graph: Graph, asset: str, check: Check) -> dg.AssetCheckSpec:
    key = asset_key(graph.study, asset)
    return dg.AssetCheckSpec(check.name, asset=key, description=check.description, blocking=check.is_blocking)


def check_result(graph: Graph, asset: str, check: Check, findings: Sequence[str]) -> dg.AssetCheckResult:
    is_error = check.is_blocking or check.name == ACCEPTED.name
    listed = [{"finding": finding} for finding in findings[:MAX_FINDINGS_LISTED]]
    return dg.AssetCheckResult(
        asset_key=asset_key(graph.study, asset),
        check_name=check.name,
        passed=not findings,
        description=described(findings) or None,
        severity=dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
        metadata={"n_findings": len(findings), "findings": as_table(listed)} if findings else {},
    )


def described(findings: Sequence[str]) -> str:
    left_out = len(findings) - MAX_FINDINGS_DESCRIBED
    return " ".join([*findings[:MAX_FINDINGS_DESCRIBED], *([f"There are {left_out:,} more."] if left_out > 0 else [])])
