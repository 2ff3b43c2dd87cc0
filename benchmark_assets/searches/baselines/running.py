"""Running one search or database build, unless its output is already kept."""

import shlex
import tempfile
from collections.abc import Callable
from pathlib import Path

import pyarrow as pa
from filelock import FileLock

from benchmark_assets.engine.step import Check
from benchmark_assets.engine.task import Params, Selection
from benchmark_assets.engine.work import Work
from benchmark_assets.errors import BenchmarkError, listed
from benchmark_assets.formats.text.lines import read_chunks
from benchmark_assets.searches.baselines import kept
from benchmark_assets.searches.baselines.command import Command, ends_within_a_line, run_command
from benchmark_assets.searches.baselines.command import hits_name as command_hits
from benchmark_assets.searches.baselines.kept import Invocation, Record
from benchmark_assets.searches.baselines.measuring import measure
from benchmark_assets.searches.baselines.programs import DATABASE, HMMS, PROGRAMS, QUERIES, TARGETS, as_process
from benchmark_assets.searches.baselines.tables import BaselineRuns, OutputFacts
from benchmark_assets.searches.fasta import write_fasta
from benchmark_assets.store.records import describe

FILES_UNCHANGED = Check(
    "commands_keep_their_files", "No file that a command depends on changed while it ran.", is_blocking=False
)
LAST_LINE_ENDED = Check("commands_end_their_output", "A command's output ends with a whole line.", is_blocking=False)


class RunParams(Params, frozen=True):
    """The task uses the queries, and then the targets."""

    search: Invocation | None
    database: Invocation | None
    command: Command | None  # For the user's own.
    attempt: str


def build(work: Work[RunParams]) -> pa.Table:
    search = work.params.search
    invocation = search or work.params.database
    assert invocation
    record = _ensure(work, invocation, _run_own if work.params.command else _search if search else _build_database)
    folder = record.invocation.folder(work.store).relative_to(work.store.out)
    version = invocation.version or None
    if search:
        ((hits, sha256),) = record.checksums.items()
        work.note(OutputFacts(hits=str(folder / hits), sha256=sha256, version=version))
        if work.params.command and ends_within_a_line(work.store.out / folder / hits):
            detail = (
                f"output ends without a line feed, so it may be cut short: that of {_name(work)}. "
                "Make the command close its file and end its last line"
            )
            work.warn(LAST_LINE_ENDED, 1, detail)
    row = {
        "stage": "search" if search else "build",
        "version": version,
        "command": shlex.join(invocation.command),
        "cpus": invocation.cpus,
        "file": str(folder / kept.RECORD),
    }
    return BaselineRuns.from_rows([row | record.measurement.model_dump()])


Execute = Callable[[Work[RunParams], Invocation, Path], Record]


def _ensure(work: Work[RunParams], invocation: Invocation, execute: Execute) -> Record:
    store = work.store
    # The settings of one tool share a database, and run at the same time.
    with FileLock(store.scratch / f"{invocation.folder(store).name}.lock"):
        if record := kept.find(store, invocation):
            return record
        with tempfile.TemporaryDirectory(dir=store.scratch) as scratch:
            return execute(work, invocation, Path(scratch))


def _run_own(work: Work[RunParams], invocation: Invocation, scratch: Path) -> Record:
    command, (queries, targets) = work.params.command, work.tasks[0].uses
    assert command
    _write_sequences(work, queries, scratch / QUERIES)
    _write_sequences(work, targets, scratch / TARGETS)
    measurement = run_command(_name(work), command, invocation, scratch)
    if changed := command.changed_files():
        detail = (
            f"file(s) changed while {_name(work)} ran, so the next run repeats it: {listed(changed)}. "
            "If the command writes such a file, join the name to its option, as in --log=FILE"
        )
        work.warn(FILES_UNCHANGED, len(changed), detail)
        # Nobody knows which content it read, so its output must not be found again.
        invocation = invocation.model_copy(update={"inputs": [work.params.attempt, *invocation.inputs]})
    hits = scratch / command_hits(invocation.command)
    return kept.keep(work.store, invocation, measurement, work.params.attempt, [hits])


def _search(work: Work[RunParams], invocation: Invocation, scratch: Path) -> Record:
    _write_sequences(work, work.tasks[0].uses[0], scratch / QUERIES)
    if database := work.params.database:
        for name in _ensure(work, database, _build_database).checksums:
            (scratch / name).symlink_to(database.folder(work.store) / name)
    else:
        _write_targets(work, scratch)
    return _run_baseline(work, invocation, scratch, PROGRAMS[invocation.program].hits)


def _build_database(work: Work[RunParams], invocation: Invocation, scratch: Path) -> Record:
    _write_targets(work, scratch)
    return _run_baseline(work, invocation, scratch, f"{DATABASE}*")


def _run_baseline(work: Work[RunParams], invocation: Invocation, scratch: Path, made: str) -> Record:
    if (version := PROGRAMS[invocation.program].version()) != invocation.version:
        raise BenchmarkError(
            f"This worker has {invocation.program} {version}, but the run was planned with {invocation.version}. "
            "Install one version on all machines, and run again."
        )
    ending = measure(as_process(invocation.command), scratch, scratch / "log", cores=invocation.cpus)
    if ending.measurement and (outputs := sorted(scratch.glob(made))):
        return kept.keep(work.store, invocation, ending.measurement, work.params.attempt, outputs)
    suspect = f"`settings` and `hmms` ({listed(file.name for file in work.files)})" if work.files else "`settings`"
    raise BenchmarkError(
        f"The baseline {_name(work)} {ending.failure or 'wrote no output'}: {shlex.join(invocation.command)}"
        f"{ending.last_lines}\nCheck its {suspect} in the study. Earlier results and finished searches are kept."
    )


def _write_targets(work: Work[RunParams], scratch: Path) -> None:
    if not work.files:
        _write_sequences(work, work.tasks[0].uses[1], scratch / TARGETS)
        return
    with (scratch / HMMS).open("wb") as library:
        for file in work.files:
            library.writelines(read_chunks(file.path))


def _write_sequences(work: Work[RunParams], proteins: Selection, file: Path) -> None:
    write_fasta(file, work.store.read(proteins.shards, proteins.schema.arrow_schema(), ["protein", "sequence"]))


def _name(work: Work[RunParams]) -> str:
    return describe({name: label for name, label in work.labels.items() if name != "track"})
