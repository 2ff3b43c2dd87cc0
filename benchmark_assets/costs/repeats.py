"""Telling which task records are one execution, and which executions a later launch did again."""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from benchmark_assets.formats.nextflow.statuses import STATUSES, SUCCESSFUL

# Time zones are whole quarters of an hour from UTC, and at most 14 hours.
ZONE_STEP_MS = 15 * 60_000
MAX_ZONE_MS = 14 * 3_600_000


class Record(NamedTuple):
    """A row of `tasks`."""

    name: str
    hash: str | None
    status: str
    cpus: int | None
    gpus: float | None
    realtime_s: float | None
    peak_rss_bytes: int | None
    hardware: str | None
    file: str
    line: int
    submit_ms: int | None
    is_local_time: bool
    is_from_report: bool

    @property
    def process(self) -> str:
        return self.name.partition(" (")[0]

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    def precedence(self) -> tuple[object, ...]:
        """A trace before a report, the first telling before a cached one, raw units before rounded ones."""
        figures = (self.submit_ms, self.realtime_s, self.cpus, self.gpus, self.peak_rss_bytes)
        return (
            *(self.is_from_report, STATUSES.index(self.status), self.is_local_time),
            *(-1 if figure is None else figure for figure in figures),
            *(self.name, self.hash or "", self.hardware or "", self.file, self.line),
        )


class Evidence(NamedTuple):
    """What is known of an execution, apart from the values."""

    files: frozenset[str]
    clocks: frozenset[bool]
    has_hash: bool
    from_reports: frozenset[bool]


@dataclass(slots=True)
class Execution:
    records: list[Record]  # By precedence.
    merged: Record  # The first record, with what it lacks taken from the others.
    submits: dict[bool, int]  # By whether the clock is local.
    evidence: Evidence
    superseded_by: Record | None = None
    doubt: str | None = None

    @property
    def is_successful(self) -> bool:
        return self.merged.status in SUCCESSFUL


def find_executions(tasks: pa.Table) -> list[Execution]:
    """The result does not depend on the order of rows, nor, but for the places cited, on the files' names."""
    records = sorted(
        map(Record, *(tasks[name].to_pylist() for name in Record._fields), strict=True), key=Record.precedence
    )
    repeats = defaultdict(list)
    for index, record in enumerate(records):
        repeats[_identity(record) if record.hash else index].append(record)
    executions = [_execution(same) for same in repeats.values()]
    if len({record.file for record in records}) > 1:
        for join in _JOINS:
            executions = _joined(executions, join)
        by_name = defaultdict(list)
        for execution in executions:
            if execution.is_successful:
                by_name[execution.merged.name].append(execution)
        for namesakes in by_name.values():
            _mark_superseded(namesakes)
    return executions


def _identity(record: Record) -> Hashable:
    if record.submit_ms is None:
        return record.hash, record.process, record.status in SUCCESSFUL, record.realtime_s, None
    return record.hash, record.process, record.submit_ms, record.is_local_time


def _execution(records: list[Record], doubt: str | None = None) -> Execution:
    merged = records[0]
    if len(records) > 1:
        records = sorted(records, key=Record.precedence)
        merged = Record._make(next((v for v in values if v is not None), None) for values in zip(*records, strict=True))
    submits = {record.is_local_time: record.submit_ms for record in records[::-1] if record.submit_ms is not None}
    files = frozenset(record.file for record in records)
    from_reports = frozenset(record.is_from_report for record in records)
    evidence = Evidence(files, frozenset(submits), bool(merged.hash), from_reports)
    return Execution(records, merged, submits, evidence, doubt=doubt)


@dataclass(frozen=True)
class _Join:
    """Executions of different files are one when their keys agree and nothing better could have told them apart."""

    key: Callable[[Execution], Hashable | None]
    applies: Callable[[Evidence, Evidence], bool]
    doubt: str | None = None


def _minutes_and_seconds(execution: Execution) -> int | None:
    """The part of `submit` that is the same in every time zone."""
    return next((submit % ZONE_STEP_MS for submit in execution.submits.values()), None)


def _known(*values: Hashable | None) -> Hashable | None:
    return None if None in values else values


def _lacks_hash(one: Evidence, other: Evidence) -> bool:
    return not (one.has_hash and other.has_hash)


def _lacks_submit(one: Evidence, other: Evidence) -> bool:
    return not (one.clocks and other.clocks)


_JOINS = (
    _Join(
        lambda e: _known(e.merged.hash, e.merged.process, _minutes_and_seconds(e)),
        lambda one, other: one.clocks.isdisjoint(other.clocks),
    ),
    _Join(
        lambda e: _known(e.merged.hash, e.merged.process, e.is_successful),
        lambda one, other: _lacks_submit(one, other) or one.from_reports.isdisjoint(other.from_reports),
    ),
    _Join(lambda e: _known(e.merged.name, e.submits.get(False)), _lacks_hash),
    _Join(lambda e: _known(e.merged.name, e.submits.get(True)), _lacks_hash),
    _Join(
        lambda e: _known(e.merged.name, _minutes_and_seconds(e)),
        lambda one, other: _lacks_hash(one, other) and one.clocks.isdisjoint(other.clocks),
    ),
    _Join(
        lambda e: (e.merged.name, e.is_successful, e.merged.realtime_s),
        lambda one, other: _lacks_hash(one, other) and _lacks_submit(one, other),
        "was taken for a repeat of a task with the same name and time, for want of hash and submit",
    ),
)


def _joined(executions: list[Execution], join: _Join) -> list[Execution]:
    kinds = {evidence._replace(files=frozenset()) for evidence in {execution.evidence for execution in executions}}
    if not any(join.applies(one, other) for one in kinds for other in kinds):
        return executions
    # Queues by evidence, so that thousands of tasks of one name are not compared pair by pair.
    waiting: dict[Hashable, dict[Evidence, deque[Execution]]] = defaultdict(dict)
    unkeyed = []
    for execution in executions:
        if (key := join.key(execution)) is None:
            unkeyed.append(execution)
            continue
        own = execution.evidence
        for other, queue in waiting[key].items():
            if queue and own.files.isdisjoint(other.files) and join.applies(own, other):
                execution = _execution(execution.records + queue.popleft().records, join.doubt)
                break
        waiting[key].setdefault(execution.evidence, deque()).append(execution)
    return unkeyed + [execution for queues in waiting.values() for queue in queues.values() for execution in queue]


def _mark_superseded(namesakes: list[Execution]) -> None:
    """Among the successful executions of one name."""
    # A trace with its report has both clocks, and can be compared with either kind.
    is_local = all(True in execution.submits for execution in namesakes if execution.submits)

    def submitted(execution: Execution) -> float:
        return execution.submits.get(is_local, execution.submits.get(True, -math.inf))

    latest_by_file: dict[str, Execution] = {}
    for execution in sorted(namesakes, key=submitted, reverse=True):
        for name in sorted(execution.evidence.files):
            latest_by_file.setdefault(name, execution)
    for execution in namesakes:
        if not (file := next((file for file in latest_by_file if file not in execution.evidence.files), None)):
            continue
        rival = latest_by_file[file]
        if _lacks_submit(rival.evidence, execution.evidence):
            execution.doubt = f"is also in {file}, and without submit neither supersedes the other"
        elif (lead := submitted(rival) - submitted(execution)) > 0:
            execution.superseded_by = rival.merged
            if (is_local in rival.submits) != (is_local in execution.submits) and lead <= MAX_ZONE_MS:
                execution.doubt = f"is also in {file}, and which came first depends on an unknown time zone"
