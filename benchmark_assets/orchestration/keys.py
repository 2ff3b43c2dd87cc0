"""The names by which Dagster tells one study from another in a deployment."""

import re

import dagster as dg

from benchmark_assets.study.model import Study

STUDY_TAG = "benchmark_assets/study"


def key_prefix(study: Study) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", study.name)


def asset_key(study: Study, table: str) -> dg.AssetKey:
    return dg.AssetKey([key_prefix(study), table])


def table_name(key: dg.AssetKey) -> str:
    return key.path[-1]


def run_tags(study: Study) -> dict[str, str]:
    return {STUDY_TAG: key_prefix(study)}
