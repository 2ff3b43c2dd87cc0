import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from benchmark_assets_tests import wide_study
from benchmark_assets_tests.building import build
from benchmark_assets_tests.commands import command
from benchmark_assets_tests.toy import Toy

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
def once(tmp_path_factory):
    """Makes a folder once for all test processes, which then only read it."""
    base = tmp_path_factory.getbasetemp()

    def made(name, make):
        folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / name
        with FileLock(folder.with_suffix(".lock")):
            if not folder.with_suffix(".done").exists():
                make(folder)
                folder.with_suffix(".done").touch()
        return folder

    return made


@pytest.fixture(scope="session")
def demo(once):
    def run_demo(folder):
        done = command("demo", folder)
        folder.with_suffix(".txt").write_text(done.stderr + done.stdout)

    folder = once("demo", run_demo)
    printed = folder.with_suffix(".txt").read_text()
    return SimpleNamespace(study=folder / "study.yaml", out=folder / "results", printed=printed)


@pytest.fixture(scope="session")
def real_study(shared, once):
    """The output folder of a study in the shared data."""
    return lambda study: once(study.replace("/", "_"), lambda out: build(shared / study, out))


@pytest.fixture(scope="session")
def wide(once):
    """The output folder of the simulated study of 15 tools by 15 relatives."""
    return once("wide", lambda folder: build(wide_study.write(folder), folder / "results")) / "results"


@pytest.fixture
def toy(tmp_path):
    return Toy(tmp_path / "a stüdy's [folder]")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    require(chromium, "chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)
