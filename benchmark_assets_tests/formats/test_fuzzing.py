"""Any damage to a table of classes or families, a list of names or a condition gives a sound answer or a refusal."""

import duckdb
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.text.name_lists import read_names
from benchmark_assets.formats.truth.families import read_families
from benchmark_assets.study.conditions import COLUMNS, ConditionError, as_sql
from benchmark_assets.tracks.homology.classes import read_classes
from benchmark_assets_tests.damage import damaged

CLASSES = "domain\tclass\nd1a_\ta.1.1.1\nd2b_\tb.2.1.3\n"
FAMILIES = [
    "PF00001\tCL0192\tGPCR_A\t7tm_1\tA receptor\nPF00002\t\t\t7tm_2\tAnother\n",
    "family,clan,name\nPF00001,CL0192,7tm_1\nPF00002,NA,7tm_2\n",
]
NAMES = '# A list\nP12345\n"Q67890",\nsp|O11111|A_HUMAN\t120\n'
CONDITION = "length between 10 and 6e1 and not (family in ('a', 'b') or clan like 'CL%') or plddt is null"
_SYNTAX = "and or not in between like ilike escape is null true ( ) , = <> <= - 1 .5 1e9 1e 0x1 'a' '%'"
_WORDS = [*COLUMNS, *_SYNTAX.split()]
_ROW = ", ".join(
    f"{ {'text': repr('a'), 'a number': 1, 'true or false': 'true'}[kind] } as {name}" for name, kind in COLUMNS.items()
)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    file = tmp_path_factory.mktemp("damaged") / "input.txt"

    def rows(reader, content):
        file.write_bytes(content)
        try:
            return reader(file)
        except InputError as refusal:
            assert refusal.cause and refusal.remedy
            return []

    return rows


@pytest.fixture(scope="module")
def db():
    with duckdb.connect() as connection:
        yield connection


@given(damaged(CLASSES))
def test_classes(read, content):
    assert all(row.domain and row.scop_class.count(".") == 3 for row in read(read_classes, content))


@given(st.sampled_from(FAMILIES).flatmap(damaged))
def test_families(read, content):
    found = read(lambda file: read_families([file]), content)
    assert all(row.family and row.clan != "" for row in found)
    assert len({row.family for row in found}) == len(found)


@given(damaged(NAMES))
def test_names(read, content):
    assert all(name and not {"\t", "\n"}.intersection(name) for name in read(read_names, content))


@settings(max_examples=400)
@given(
    damaged(CONDITION).map(lambda content: content.decode("latin-1"))
    | st.lists(st.sampled_from(_WORDS), max_size=6).map(" ".join)
)
def test_a_condition_that_is_accepted_can_be_run(db, condition):
    try:
        sql = as_sql(condition)
    except ConditionError:
        return
    assert db.sql(f"select {sql} from (select {_ROW})").fetchall() in ([(True,)], [(False,)], [(None,)])
