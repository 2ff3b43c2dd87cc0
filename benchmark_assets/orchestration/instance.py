"""The Dagster instance of an output folder, in which `run` and `ui` share their history."""

import re
import shutil
import tempfile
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
                with dg.DagsterInstance.from_config(str(_plainly_named(draft))) as instance:
                    # Each storage is created when it is first used.
                    instance.get_runs_count()
                    instance.all_asset_keys()
                    instance.all_instigator_state()
                draft.rename(store.dagster_home)
    return _plainly_named(store.dagster_home)


def _plainly_named(home: Path) -> Path:
    """Dagster reads the path as a glob and as a URL. Where that misses the settings, it turns telemetry on."""
    if not re.search(r"[\[*?%]", str(home)):
        return home
    link = Path(tempfile.mkdtemp(prefix="benchmark-assets-")) / "dagster"
    link.symlink_to(home)
    return link
