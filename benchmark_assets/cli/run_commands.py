"""The commands that materialize a study."""

import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from benchmark_assets.demo import DEFAULT_FOLDER
from benchmark_assets.errors import BenchmarkError

if TYPE_CHECKING:
    from benchmark_assets.store.snapshot import Snapshot

MAX_WARNINGS_SHOWN = 10

StudyFile = Annotated[Path, typer.Argument(metavar="STUDY", help="The study file.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="Where to write. Default: results/ beside the study.")]
WorkerCount = Annotated[int, typer.Option(min=0, metavar="N", help="Local worker processes. 0: one a core, up to 8.")]
Scheduler = Annotated[str, typer.Option(metavar="ADDRESS", help="A Dask scheduler whose workers see the same files.")]

app = typer.Typer()


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="[DIR]")] = DEFAULT_FOLDER) -> None:
    """Write an example study on simulated data, and run it."""
    from shlex import quote
    from shutil import which

    from benchmark_assets.demo.study import write_demo

    print("The demo's proteins and gene clusters are simulated. Its scores say nothing of real tools.", file=sys.stderr)
    study = write_demo(folder)
    run(study)
    out = quote(str(folder / "results"))
    # `make demo` runs it from an environment that is not on the PATH.
    program = (
        "benchmark-assets"
        if which("benchmark-assets")
        else quote(str(Path(sys.executable).parent / "benchmark-assets"))
    )
    print(
        f"\nAll data here is simulated. Open the report in a browser, or try:\n"
        f"  {program} ui {quote(str(study))}\n"
        f"  {program} explain {out} --tool hmmscan --truth-set domains --metric fmax\n"
        f"  {program} init my-study"
    )


@app.command()
def run(study_file: StudyFile, out: Out = None, workers: WorkerCount = 0, scheduler: Scheduler = "") -> None:
    """Materialize the asset graph, and print the leaderboard."""
    from benchmark_assets.inputs.fingerprint import has_failed_runs, is_up_to_date, scan_all
    from benchmark_assets.inputs.scan import fetch
    from benchmark_assets.store.folder import store_of
    from benchmark_assets.store.snapshot import Snapshot
    from benchmark_assets.study.file import load_study

    study = load_study(study_file)
    store = store_of(study, out)
    with store.locked():
        if store.provenance() and is_up_to_date(study, store, scan_all(study, store)) and not has_failed_runs(store):
            fetch(study, store)
            print("Nothing has changed since the last run.", file=sys.stderr)
        else:
            from benchmark_assets.cli.refreshing import refresh

            refresh(study, store, workers, scheduler)
        snapshot = Snapshot.published(store.out)
    _summarize(snapshot)


@app.command()
def ui(
    study_file: StudyFile,
    out: Out = None,
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N")] = 3000,
    workers: WorkerCount = 0,
    scheduler: Scheduler = "",
) -> None:
    """Serve Dagster's UI, the daemon that refreshes the study, and the report, on 127.0.0.1."""
    from benchmark_assets.cli.report_server import serve_report
    from benchmark_assets.orchestration.instance import ensure_home
    from benchmark_assets.store.folder import store_of
    from benchmark_assets.study.file import load_study

    study = load_study(study_file)
    store = store_of(study, out)
    report_url = serve_report(store.out / "report", port + 1)
    environment = os.environ | {
        "DAGSTER_HOME": str(ensure_home(store)),
        "DAGSTER_DISABLE_TELEMETRY": "1",
        "BENCHMARK_STUDY": str(study.file),
        "BENCHMARK_OUT": str(store.out),
        "BENCHMARK_WORKERS": str(workers),
        "BENCHMARK_SCHEDULER": scheduler,
        "BENCHMARK_REPORT_URL": report_url,
    }
    print(
        f"The UI will soon be at http://127.0.0.1:{port}\nThe report is at {report_url}\nStop both with Ctrl-C.",
        file=sys.stderr,
        flush=True,
    )
    # A script's background job ignores this signal, by which Dagster stops its own services.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Dagster reads .env and dagster.yaml, and imports modules, from where it starts.
    os.chdir(store.dagster_home)
    arguments = ["dev", "--module-name", "benchmark_assets.definitions", "--host", "127.0.0.1", "--port", str(port)]
    # It recommends `dg dev`, which is another 32 packages.
    python = [sys.executable, "-W", "ignore:Function `dev_command` is superseded"]
    os.execve(sys.executable, [*python, "-m", "dagster", *arguments, "--log-level", "warning"], environment)


def _summarize(snapshot: Snapshot) -> None:
    from benchmark_assets.orchestration.leaderboards import published_leaderboards

    warnings, refused = snapshot.provenance["warnings"], snapshot.provenance["refused"]
    for warning in warnings[:MAX_WARNINGS_SHOWN]:
        print(f"Warning: {warning['count']:,} {warning['detail']}.", file=sys.stderr)
    if len(warnings) > MAX_WARNINGS_SHOWN:
        print(f"{len(warnings) - MAX_WARNINGS_SHOWN:,} more warnings are in provenance.json.", file=sys.stderr)
    print(f"\n{published_leaderboards(snapshot)}")
    print(f"\nResults: {snapshot.store.out}\nReport:  {snapshot.store.out / 'report' / 'index.html'}")
    if refused:
        reasons = "".join(f"\n  {reason}" for reason in refused)
        raise BenchmarkError(f"these inputs were refused. Everything else is published.{reasons}")
