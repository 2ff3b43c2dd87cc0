import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from benchmark_assets_tests.commands import command

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def require(is_present, what):
    """Skips a test that needs something from outside the project, except in CI, where nothing may be missing."""
    if not is_present:
        (pytest.fail if os.environ.get("REQUIRE_ALL_TESTS") else pytest.skip)(f"needs {what}")


@pytest.fixture(scope="session")
def shared():
    require(SHARED_DATA.is_dir(), "the real data in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A finished run of the demo, made once for all test processes. Tests only read it."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "demo"
    printed = folder.with_suffix(".txt")
    with FileLock(folder.with_suffix(".lock")):
        if not printed.exists():
            done = command("demo", folder)
            printed.write_text(done.stderr + done.stdout)
    return SimpleNamespace(study=folder / "study.yaml", out=folder / "results", printed=printed.read_text())


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
