"""Which edits and upgrades rebuild which tables."""

import sys
from dataclasses import replace

import pytest

from benchmark_assets.engine import code_version as versions
from benchmark_assets.engine import sql
from benchmark_assets.engine.graph import Graph
from benchmark_assets.inputs.fingerprint import is_up_to_date, scan_all
from benchmark_assets.steps import STEPS
from benchmark_assets.store.folder import Store
from benchmark_assets.study.file import load_study

# These check, carry or fetch values, and change none.
HARMLESS = {"filelock", "narwhals", "pandera", "psutil", "pydantic", "pydantic_core", "requests", "pooch", "sqlglot"}
HARMLESS |= {"tabulate", "threadpoolctl", "cronsim", "yaml", "urllib3", "rich", "markupsafe", "platformdirs"}


def forget():
    for cached in (versions.modules_behind, versions.package_version, versions.environment):
        cached.cache_clear()


@pytest.fixture
def changed(toy, monkeypatch):
    """Gives the assets whose code versions differ from those at the start of the test."""

    def current():
        forget()
        return Graph(load_study(toy.file), STEPS).code_versions

    before = current()
    yield lambda: {name for name, version in current().items() if version != before[name]}
    monkeypatch.undo()
    forget()


def edit(monkeypatch, name, change):
    path = f"benchmark_assets/{name}"
    monkeypatch.setitem(versions._FILES, path, change(versions._FILES[path]))


def test_comments_docstrings_and_layout_change_nothing(changed, monkeypatch):
    environment = versions.environment()
    edit(monkeypatch, "formats/text/lines.py", lambda text: b"# Mine.\n\n" + text.replace(b'"""', b'"""Mine. ', 1))
    model = sql.models()["annotations"]
    monkeypatch.setitem(sql.models(), "annotations", replace(model, sql=f"-- It's mine.\n  {model.sql} /* too */"))
    assert changed() == set()
    assert versions.environment() == environment


@pytest.mark.parametrize(
    ("file", "rebuilt", "kept"),
    [
        ("formats/text/lines.py", {"truth_rows", "hits"}, {"results"}),
        ("formats/hits/hmmer.py", {"hits"}, {"truth_rows", "sequences", "annotations", "identity"}),
        ("formats/clusters/antismash.py", set(), {"truth_rows", "hits"}),
        ("engine/sql.py", {"truth_rows", "hits", "results"}, set()),
        ("engine/workers.py", set(), {"truth_rows", "hits", "results"}),
    ],
)
def test_code_rebuilds_what_runs_it(changed, monkeypatch, file, rebuilt, kept):
    edit(monkeypatch, file, lambda text: text + b"\nLIMIT = 1\n")
    assert rebuilt <= changed() and not kept & changed()


def test_sql_rebuilds_its_table(changed, monkeypatch):
    model = sql.models()["annotations"]
    monkeypatch.setitem(sql.models(), "annotations", replace(model, sql=f"{model.sql} limit 1"))
    assert "annotations" in changed() and "truth_rows" not in changed()


def test_a_style_sheet_rebuilds_the_report(changed, monkeypatch):
    sheet = next(name for name in versions._FILES if name.endswith(".css"))
    monkeypatch.setitem(versions._FILES, sheet, b"")
    assert "report" in changed() and "hits" not in changed()


@pytest.mark.parametrize(
    ("before", "after"),
    [("x = 1", "x = 1.0"), ("x = '1'", "x = 1"), ("x = a - b", "x = b - a"), ("if a:\n b()\n c()", "if a:\n b()\nc()")],
)
def test_syntax_that_means_something_else_differs(before, after):
    assert versions._parse(before.encode()).syntax != versions._parse(after.encode()).syntax


def test_an_upgraded_library_rebuilds_what_it_computes(toy, changed, monkeypatch):
    toy.refresh()
    study, store = load_study(toy.file), Store(toy.out)
    monkeypatch.setitem(versions._INSTALLED, "pyopal", "99")
    assert "identity" in changed() and "truth_rows" not in changed()
    assert not is_up_to_date(study, store, scan_all(study, store))

    built = toy.refresh()

    assert {shard.run_id for shard in built.shards("identity")} == {built.run.run_id}
    assert built.run.run_id not in {shard.run_id for shard in built.shards("truth_rows")}


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step.name)
def test_a_steps_version_covers_its_libraries(step):
    module = step.build.__module__
    unknown = versions.imported_by(module) - sys.stdlib_module_names - versions.LIBRARIES.keys() - HARMLESS
    assert unknown == {"benchmark_assets"}
