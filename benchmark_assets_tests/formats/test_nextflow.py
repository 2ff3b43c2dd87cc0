import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.costs.tables import Tasks
from benchmark_assets.errors import InputError
from benchmark_assets.formats.nextflow.report import is_report, read_report
from benchmark_assets.formats.nextflow.trace import read_trace
from benchmark_assets_tests.costs.studies import report, trace


@pytest.fixture
def read(tmp_path):
    def rows(text):
        (file := tmp_path / "trace.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        tasks = (read_report if is_report(file) else read_trace)(file)
        return Tasks.conform(tasks, without=["file", "is_from_report"]).to_pylist()

    return rows


@pytest.mark.parametrize(
    ("field", "column", "values"),
    [
        ("realtime", "realtime_s", {"0ms": 0, "815ms": 0.815, "4.2s": 4.2, "4,2s": 4.2, "1m 8s": 68, "1h": 3600}),
        ("realtime", "realtime_s", {"1d 13h 37m 5s": 135_425, "1m 5ms": 60.005, "250": 0.25, "7.0": 0.007, "-": None}),
        ("peak_rss", "peak_rss_bytes", {"669 B": 669, "1.5 KB": 1536, "3,5 GB": 3.5 * 2**30, "12.0": 12, "0": None}),
        ("cpus", "cpus", {"8": 8, "2.0": 2, "-": None, "": None}),
        ("accelerator", "gpus", {"2": 2, "0": 0, "-": None}),
        ("submit", "submit_ms", {"1970-01-02 00:00:01.500": 86_401_500, "1970-01-01T01:00:00+01:00": 0, "12": 12}),
    ],
)
def test_values_in_both_modes_side_by_side(read, field, column, values):
    rows = read(trace(*(("p", value, "COMPLETED") for value in values), fields=f"name {field} status"))
    assert [row[column] for row in rows] == list(values.values())


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("name;status\np (a);COMPLETED\np (b);FAILED\n", [2, 3]),
        ("\ufeffRun 7\r\n\r\nStatus,Name\r\ncompleted,p (a)\r\n,\r\nfailed,p (b)", [4, 6]),
        ('"name","status","queue"\n"p (a)","COMPLETED","x,y"\n"p (b)","FAILED",""\n', [2, 3]),
        ("process\ttag\tstatus\np\ta\tCOMPLETED\nprocess\ttag\tstatus\np\tb\tFAILED\n", [2, 4]),
        ('tag\tname\tstatus\n"a\tp (a)\tCOMPLETED\n"b\tp (b)\tFAILED\n', [2, 3]),
        ('name\tscript\tstatus\np (a)\t\n echo "x\n\n # y\n \tCOMPLETED\np (b)\t\n ls\n \tFAILED\n', [2, 7]),
        ("name\tstatus\tscript\np (a)\tCOMPLETED\t\n echo\np (b)\tFAILED\tls\n pwd\n", [2, 4]),
        ('name,script,status\np (a),"cut -f1,2\n ls",COMPLETED\np (b),ls,FAILED\n', [2, 4]),
    ],
)
def test_layouts(read, text, lines):
    rows = [(row["name"], row["status"], row["line"]) for row in read(text)]
    assert rows == [("p (a)", "COMPLETED", lines[0]), ("p (b)", "FAILED", lines[1])]


@pytest.mark.parametrize("text", ["", trace(), report()])
def test_no_tasks(read, text):
    assert read(text) == []


def test_a_report_is_javascript(read, tmp_path):
    page = report(("aa/1", "NAME", "COMPLETED", 5, 4, 1500)).replace("NAME", r"p (it\'s \\' \\\' a\/b)")
    (row,) = read(page)
    assert (row["name"], row["cpus"], row["realtime_s"], row["line"]) == (r"p (it's \' \' a/b)", 4, 1.5, 4)
    (packed := tmp_path / "page.gz").write_bytes(gzip.compress(page.encode()))
    assert is_report(packed)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,queue,status\np,hns,normal,COMPLETED\n", "line 2.*does not quote"),
        ("name\tstatus\tcpus\np\tCOMPLETED\t1\np\tCOMP", "line 3.*cut short"),
        ("name\tstatus\n<<<<<<< HEAD\np\tCOMPLETED\n", "line 2.*merge conflict"),
        ("name\trealtime\np\t5s\n", "trace.fields has status"),
        ("hash\tstatus\naa/1\tCOMPLETED\n", "Add `name`"),
        ("name\tstatus\np\tDONE\n", "'DONE' is not a status"),
        ("name\tstatus\trealtime\np\tFAILED\t5 weeks\n", "line 2.*realtime '5 weeks'"),
        ("name\tstatus\trealtime\np\tFAILED\t28,046\n", "thousands"),
        ("name\tstatus\trealtime\np\tFAILED\t-5\n", "realtime cannot be -5"),
        ("name\tstatus\tsubmit\np\tFAILED\t01/02/2024 10:00\n", "submit '01/02/2024 10:00'"),
        ("name\tstatus\tsubmit\np\tFAILED\t1.61859E+12\n", "submit '1.61859E"),
        ('<html>window.data = { "trace":null, "summary":[] };', "report.maxTasks"),
        ('<html>window.data = { "trace":[\n{"name":"p","status":"COMPL', "line 2.*cut short"),
        ("<html>A timeline</html>", "no task records"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


CELLS = st.sampled_from(
    [
        *("-", "0", "1", "-1", "2.5", "1e400", "inf", "1,5", "9" * 20, '"', '"a"', "ms", "9.9d", "999999999PB", "NA"),
        *("{x}", "\\", "\n", "0001-01-01T00:00", "", "COMPLETED", "1m 8s", "3 GB", "2024-01-01 10:00:00.5"),
        *("p (é)", "\t", ","),
    ]
)
NAMES = st.sampled_from(["process", "tag", "hash", "submit", "cpus", "accelerator", "realtime", "peak_rss", "script"])


@st.composite
def damaged_files(draw):
    names = draw(st.lists(NAMES, unique=True, max_size=4))
    rows = draw(st.lists(st.tuples(st.just("p"), st.just("FAILED"), *[CELLS] * len(names)), max_size=3))
    data = draw(st.sampled_from([trace, report]))(*rows, fields=" ".join(["name", "status", *names])).encode()
    at = draw(st.integers(0, 2 * len(data)))
    return data[:at] + draw(st.binary(max_size=2)) + data[at + draw(st.sampled_from([0, 0, 1, 999])) :]


@settings(max_examples=200)
@given(damaged_files() | st.binary(max_size=40))
def test_any_file_gives_tasks_or_a_refusal(read, data):
    try:
        rows = read(data)
    except InputError as refusal:
        assert refusal.cause and refusal.remedy
    else:
        assert all(0 < row["line"] <= len(data) for row in rows)
