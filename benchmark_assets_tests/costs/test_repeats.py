import csv
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark_assets.costs.repeats import find_executions
from benchmark_assets.costs.tables import Tasks
from benchmark_assets.formats.nextflow.report import is_report, read_report
from benchmark_assets.formats.nextflow.trace import read_trace
from benchmark_assets_tests.costs.studies import HOUR, report, trace

START = datetime(2024, 1, 1, tzinfo=UTC)
START_MS = int(START.timestamp() * 1000)


def executions_in(*files):
    rows = [
        row | {"file": file.name, "is_from_report": is_report(file)}
        for file in files
        for row in (read_report if is_report(file) else read_trace)(file).to_pylist()
    ]
    return find_executions(Tasks.from_rows(rows))


def task(task_hash, submit, status="COMPLETED", name="p (x)", realtime=1000):
    return task_hash, name, status, submit, 1, realtime


def local(ms, zone_hours=5.5):
    return (START + timedelta(milliseconds=ms, hours=zone_hours)).strftime("%Y-%m-%d %H:%M:%S.%f")[:-3]


# The traces, then how many executions are counted, superseded, failed, and in doubt.
CASES = {
    "resumed": ([trace(task("a", 1)), trace(task("a", 1, "CACHED"))], (1, 0, 0, 0)),
    "row repeated in a file": ([trace(task("a", 1), task("a", 1))], (1, 0, 0, 0)),
    "namesakes in a file": ([trace(task("a", 1), task("b", 2))], (2, 0, 0, 0)),
    "namesakes and a copy": ([trace(task("a", 1), task("b", 2))] * 2, (2, 0, 0, 0)),
    "namesakes and a report": ([trace(task("a", 1), task("b", 2)), report(task("a", 1), task("b", 2))], (2, 0, 0, 0)),
    "run again": ([trace(task("a", 1)), trace(task("b", 2))], (1, 1, 0, 0)),
    "same hash an hour later": ([trace(task("a", 1)), trace(task("a", 1 + HOUR))], (1, 1, 0, 0)),
    "cached beside a new one": ([trace(task("a", 1)), trace(task("a", 1, "CACHED"), task("b", 2))], (2, 0, 0, 0)),
    "later failure": ([trace(task("a", 1)), trace(task("b", 2, "FAILED"))], (1, 0, 1, 0)),
    "aborted, then reused": ([trace(task("a", 1, "ABORTED")), trace(task("a", 1, "CACHED"))], (1, 0, 0, 0)),
    "hash collision": ([trace(task("a", 1)), trace(task("a", 1, name="other"))], (2, 0, 0, 0)),
    "raw and dated": ([trace(task("a", START_MS + 7)), trace(task("a", local(7), "CACHED"))], (1, 0, 0, 0)),
    "unknown zone": ([trace(task("a", START_MS + HOUR)), trace(task("b", local(7)))], (1, 1, 0, 1)),
    "zone bridged by a report": (
        [trace(task("a", local(7))), report(task("a", START_MS + 7)), trace(task("b", START_MS + HOUR))],
        (1, 1, 0, 0),
    ),
    "two launches with reports": (
        [write(task("a", at)) for write, at in ((trace, local(7)), (report, START_MS + 7), (report, START_MS + 99))],
        (1, 1, 0, 0),
    ),
    "no hash": ([trace(task("-", 1), task("-", 1)), trace(task("-", 1, "CACHED"), task("-", 1))], (2, 0, 0, 0)),
    "no hash in one": ([trace(task("-", local(7))), trace(task("a", START_MS + 7, "CACHED"))], (1, 0, 0, 0)),
    "no submit": ([trace(task("a", "-")), trace(task("a", 1, "CACHED"))], (1, 0, 0, 0)),
    "no submit, run again": ([trace(task("a", "-")), trace(task("b", "-"))], (2, 0, 0, 2)),
    "neither": ([trace(task("-", "-"), task("-", "-"))] * 2, (2, 0, 0, 2)),
}


@pytest.mark.parametrize("names", ["abcd", "dcba"])
@pytest.mark.parametrize(("texts", "expected"), CASES.values(), ids=CASES)
def test_rules(tmp_path, texts, expected, names):
    for name, text in zip(names, texts, strict=False):
        (tmp_path / name).write_text(text)
    found = executions_in(*tmp_path.iterdir())
    superseded, failed = sum(bool(e.superseded_by) for e in found), sum(not e.is_successful for e in found)
    assert (len(found) - superseded - failed, superseded, failed, sum(bool(e.doubt) for e in found)) == expected


@given(
    st.lists(st.tuples(st.sampled_from("pq"), st.booleans(), st.sets(st.integers(0, 3), min_size=1)), max_size=8),
    st.randoms(),
)
def test_agrees_with_the_literal_rule_in_any_order(ran, random):
    """Each execution has a name, an outcome and the traces that list it. Its position is its submit."""
    rows = [
        {"name": name, "hash": str(at % 2), "submit_ms": at, "file": str(file), "line": at + 1}
        | {"status": "FAILED" if not is_ok else "COMPLETED" if file == min(files) else "CACHED"}
        | {"is_local_time": False, "is_from_report": False}
        for at, (name, is_ok, files) in enumerate(ran)
        for file in files
    ]
    random.shuffle(rows)
    counted = {
        at: is_ok and not any(other == name and ok and theirs - files for other, ok, theirs in ran[at + 1 :])
        for at, (name, is_ok, files) in enumerate(ran)
    }
    found = find_executions(Tasks.from_rows(rows))
    assert len(found) == len(ran)
    assert {e.merged.submit_ms: e.is_successful and not e.superseded_by for e in found} == counted


def core_hours(records):
    timed = [record for record in records if record.realtime_s is not None]
    return None if any(r.cpus is None for r in timed) else sum(r.cpus * r.realtime_s for r in timed) / 3600


def test_totals_of_real_traces(shared):
    with (shared / "traces/expected.tsv").open() as table:
        expected = list(csv.DictReader(table, delimiter="\t"))
    assert len(expected) == 14
    for row in expected:
        files = row.pop("file").split("+")
        records = [e.merged for e in executions_in(*(shared / "traces" / name for name in files))]
        statuses = Counter(record.status for record in records)
        assert {
            "tasks": len(records),
            **{status: statuses[status.upper()] for status in ("completed", "cached", "failed", "aborted")},
            "no_realtime": sum(record.realtime_s is None for record in records),
            "realtime_s": sum(record.realtime_s or 0 for record in records),
            "core_hours": core_hours(records),
            "core_hours_succeeded": core_hours(r for r in records if r.status in ("COMPLETED", "CACHED")),
            "peak_rss_bytes": max(record.peak_rss_bytes or 0 for record in records) or None,
        } == pytest.approx({k: None if v == "unknown" else float(v) for k, v in row.items()}, abs=1e-6), files


def test_a_real_default_trace_takes_its_cpus_from_its_report(shared):
    found = executions_in(shared / "traces/01_default_fields.txt", shared / "traces/execution_report.html.gz")
    assert len(found) == 275
    assert not any(execution.superseded_by or execution.doubt for execution in found)
    assert core_hours(execution.merged for execution in found) == pytest.approx(0.844, abs=5e-4)
