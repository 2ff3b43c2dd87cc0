"""Running one search or database build, unless its output is already kept."""

import json
import platform
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from benchmark_assets.engine.work import Work
from benchmark_assets.errors import BenchmarkError, listed
from benchmark_assets.formats.text.lines import read_chunks
from benchmark_assets.searches.baselines import kept, stopwatch
from benchmark_assets.searches.baselines.kept import Invocation, Measurement, Record
from benchmark_assets.searches.baselines.programs import DATABASE, HMMS, PROGRAMS, QUERIES, TARGETS, as_process
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.store.records import Facts, describe
from benchmark_assets.tracks.proteins.reference.tables import Proteins

LOG = "program.log"
LOG_LINES_SHOWN = 4


class BaselineFacts(Facts, frozen=True):
    version: str
    hits: str | None = None
    sha256: str | None = None


def build(work: Work) -> pa.Table:
    search = work.params["search"]
    record = _ensure(work, search, _lay_out_search, "hits.*") if search else _ensure_database(work)
    invocation = record.invocation
    folder = invocation.folder(work.store).relative_to(work.store.out)
    work.note(BaselineFacts(version=invocation.version))
    if search:
        hits = PROGRAMS[invocation.program].hits
        work.note(BaselineFacts(version=invocation.version, hits=str(folder / hits), sha256=record.checksums[hits]))
    row = {
        "stage": "search" if search else "build",
        "version": invocation.version,
        "command": shlex.join(invocation.command),
        "cpus": invocation.cpus,
        "file": str(folder / kept.RECORD),
    }
    return BaselineRuns.from_rows([row | record.measurement.model_dump()])


def _ensure_database(work: Work) -> Record:
    return _ensure(work, work.params["database"], _write_targets, f"{DATABASE}*")


def _ensure(work: Work, invocation: Invocation, lay_out: Callable[[Work, Path], None], made: str) -> Record:
    store = work.store
    # The settings of one tool share a database, and run at the same time.
    with FileLock(store.scratch / f"{invocation.folder(store).name}.lock"):
        if record := kept.find(store, invocation):
            return record
        if (version := PROGRAMS[invocation.program].version()) != invocation.version:
            raise BenchmarkError(
                f"This worker has {invocation.program} {version}, but the run was planned with {invocation.version}. "
                "Install one version on all machines, and run again."
            )
        with tempfile.TemporaryDirectory(dir=store.scratch) as name:
            lay_out(work, folder := Path(name))
            measurement = _measure(work, invocation, folder)
            if not (outputs := sorted(folder.glob(made))):
                raise _failure(work, invocation, folder, "wrote no output")
            return kept.keep(store, invocation, measurement, work.params["attempt"], outputs)


def _lay_out_search(work: Work, folder: Path) -> None:
    _write_fasta(work, None, folder / QUERIES)
    if not (database := work.params["database"]):
        _write_targets(work, folder)
        return
    for name in _ensure_database(work).checksums:
        (folder / name).symlink_to(database.folder(work.store) / name)


def _write_targets(work: Work, folder: Path) -> None:
    if not work.files:
        _write_fasta(work, work.labels["relative"], folder / TARGETS)
        return
    with (folder / HMMS).open("wb") as library:
        for file in work.files:
            library.writelines(read_chunks(file.path))


def _write_fasta(work: Work, relative: str | None, file: Path) -> None:
    proteins = work.table(Proteins, ["protein", "sequence"], relative=relative).to_pylist()
    file.write_text("".join(">{protein}\n{sequence}\n".format_map(row) for row in proteins), "utf-8")


def _measure(work: Work, invocation: Invocation, folder: Path) -> Measurement:
    timed = [sys.executable, "-I", "-S", stopwatch.__file__, *as_process(invocation.command)]
    with (
        (folder / LOG).open("wb") as log,
        subprocess.Popen(
            timed, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, start_new_session=True
        ) as process,
    ):
        assert process.stdout
        answer = json.loads(process.stdout.read() or "{}")
        process.wait()
    if status := answer.pop("status", process.returncode):
        outcome = f"failed with status {status}" if status > 0 else "was killed, perhaps for lack of memory"
        raise _failure(work, invocation, folder, outcome)
    return Measurement(**answer, hardware=_processor())


def _failure(work: Work, invocation: Invocation, folder: Path, outcome: str) -> BenchmarkError:
    last_lines = (folder / LOG).read_text("utf-8", "replace").strip().splitlines()[-LOG_LINES_SHOWN:]
    suspect = f"`settings` and `hmms` ({listed(file.name for file in work.files)})" if work.files else "`settings`"
    return BenchmarkError(
        "\n  ".join([f"The baseline {describe(work.labels)} {outcome}: {shlex.join(invocation.command)}", *last_lines])
        + f"\nCheck its {suspect} in the study. Earlier results and finished searches are kept."
    )


def _processor() -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.+)", cpuinfo.read_text()) if cpuinfo.exists() else None
    return model[1] if model else f"{platform.system()} {platform.machine()}"
