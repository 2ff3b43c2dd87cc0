"""The Dagster instance of an output folder, in which `run` and `ui` share their history.

Dagster is imported only where it is used, so that another process can set an instance up while this one loads the rest.
"""

import multiprocessing
import re
import signal
import sqlite3
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import yaml

from benchmark_assets.store.atomic import write_atomically
from benchmark_assets.store.folder import Store

SETTINGS = Path(__file__).with_name("dagster.yaml")
_EVENT_LOG = "ConsolidatedSqliteEventLogStorage"
_CHECKPOINT_INTERVAL_S = 1


def ensure_home(store: Store) -> Path:
    """The instance's folder, ready for use."""
    if not store.dagster_home.exists():
        with store.locked():
            if not store.dagster_home.exists():
                _create(store)
    return _settled(store.dagster_home)


@contextmanager
def home_in_the_making(store: Store) -> Iterator[Callable[[], None]]:
    """Has another process create the instance, if there is none. The caller has the lock, and gets a way to wait."""
    if store.dagster_home.exists():
        yield lambda: None
        return
    # Forking is instant, and safe while this process has no other thread.
    context = multiprocessing.get_context("fork") if sys.platform == "linux" else multiprocessing.get_context()
    process = context.Process(target=_create_quietly, args=[store])
    process.start()
    try:
        yield process.join
    finally:
        process.kill()


@contextmanager
def event_log_held_open(home: Path) -> Iterator[None]:
    """Dagster connects anew for each event, and SQLite tidies up whenever its last connection closes.

    One more connection spares it that, which is a third of the time that recording a run takes.
    """
    is_over = threading.Event()

    def hold(file: Path) -> None:
        with suppress(sqlite3.Error), closing(sqlite3.connect(file)) as connection:
            # The UI looks for new events when the main file changes.
            connection.execute("pragma wal_checkpoint")
            while not is_over.wait(_CHECKPOINT_INTERVAL_S):
                connection.execute("pragma wal_checkpoint")

    holders = [threading.Thread(target=hold, args=[file]) for file in home.glob("history/event_log.db")]
    for holder in holders:
        holder.start()
    try:
        yield
    finally:
        is_over.set()
        for holder in holders:
            holder.join()


def _create(store: Store) -> None:
    """Sets it up aside, so that a killed run leaves no half-made database."""
    import dagster as dg

    draft = Path(tempfile.mkdtemp(dir=store.scratch)) / "dagster"
    draft.mkdir()
    event_log = {"module": "dagster._core.storage.event_log", "class": _EVENT_LOG, "config": {"base_dir": ""}}
    (draft / SETTINGS.name).write_text(SETTINGS.read_text() + yaml.safe_dump({"event_log_storage": event_log}))
    with dg.DagsterInstance.from_config(str(_settled(draft))) as instance:
        # Each storage is created when it is first used.
        instance.get_runs_count()
        instance.all_asset_keys()
        instance.all_instigator_state()
    draft.rename(store.dagster_home)


def _create_quietly(store: Store) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # `ensure_home` then meets the same fault, and reports it.
    with suppress(Exception):
        _create(store)


def _settled(folder: Path) -> Path:
    """The instance's folder as Dagster is to know it, once its settings name that place."""
    home, settings = _plainly_named(folder), yaml.safe_load((folder / SETTINGS.name).read_bytes())
    # An instance from before format 2 has Dagster's default event log, and keeps it, with its history.
    event_log = settings.get("event_log_storage", {})
    if event_log.get("class") == _EVENT_LOG and event_log["config"] != {"base_dir": str(home / "history")}:
        event_log["config"] = {"base_dir": str(home / "history")}
        write_atomically(folder / SETTINGS.name, yaml.safe_dump(settings, sort_keys=False).encode())
    return home


def _plainly_named(home: Path) -> Path:
    """Dagster reads the path as a glob and as a URL. Where that misses the settings, it turns telemetry on."""
    if not re.search(r"[\[*?%]", str(home)):
        return home
    link = Path(tempfile.mkdtemp(prefix="benchmark-assets-")) / "dagster"
    link.symlink_to(home)
    return link
