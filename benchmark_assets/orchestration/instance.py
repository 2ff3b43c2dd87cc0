"""The Dagster instance of an output folder, in which `run` and `ui` share their history."""

import shutil
from pathlib import Path

import dagster as dg

from benchmark_assets.store.folder import Store

SETTINGS = Path(__file__).with_name("dagster.yaml")


def ensure_home(store: Store) -> Path:
    """The instance's folder. It is set up aside, so that a killed run leaves no half-made database."""
    if not store.dagster_home.exists():
        with store.locked():
            if not store.dagster_home.exists():
                draft = store.scratch / "dagster"
                draft.mkdir()
                shutil.copyfile(SETTINGS, draft / SETTINGS.name)
                with dg.DagsterInstance.from_config(str(draft)) as instance:
                    # Each storage is created when it is first used.
                    instance.get_runs_count()
                    instance.all_asset_keys()
                    instance.all_instigator_state()
                draft.rename(store.dagster_home)
    return store.dagster_home
