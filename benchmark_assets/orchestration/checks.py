"""A step's checks as Dagster's asset checks. They have run, in the workers, before a shard is stored."""

from collections.abc import Iterator
from typing import Any

import dagster as dg

from benchmark_assets.engine.step import Asset, Check, Step
from benchmark_assets.engine.table import SCHEMA_CHECK
from benchmark_assets.store.records import Manifest

SCHEMA = Check(SCHEMA_CHECK, "Columns, types, ranges and the key agree with the table's Pandera model.")
ACCEPTED = Check("inputs_accepted", "No input was refused. A refused one is left out, and the others go on.", False)
MAX_DETAILS = 50


def checks_of(step: Step, asset: Asset) -> list[Check]:
    return [SCHEMA, *asset.checks, *([ACCEPTED] if step.survives_refusals and asset.name == step.name else [])]


def check_specs(step: Step, asset: Asset) -> list[dg.AssetCheckSpec]:
    return [
        dg.AssetCheckSpec(check.name, asset=asset.name, description=check.description, blocking=check.is_blocking)
        for check in checks_of(step, asset)
    ]


def check_results(step: Step, asset: Asset, manifest: Manifest) -> Iterator[dg.AssetCheckResult]:
    for check in checks_of(step, asset):
        if check is ACCEPTED:
            details = [str(shard.reason) for shard in manifest.shards if shard.status == "refused"]
        else:
            findings = (finding for shard in manifest.shards for finding in shard.findings)
            details = [f"{found.count:,} {found.detail}" for found in findings if found.check == check.name]
        yield check_result(asset, check, details, manifest.rows)


def check_result(asset: Asset, check: Check, details: list[str], rows: int | None = None) -> dg.AssetCheckResult:
    is_error = check.is_blocking or check is ACCEPTED
    metadata: dict[str, Any] = {} if rows is None else {"rows": rows}
    if details:
        metadata |= {"findings": dg.MetadataValue.json(details[:MAX_DETAILS]), "n_findings": len(details)}
    return dg.AssetCheckResult(
        asset_key=asset.name,
        check_name=check.name,
        passed=not details,
        severity=dg.AssetCheckSeverity.ERROR if is_error else dg.AssetCheckSeverity.WARN,
        metadata=metadata,
    )
