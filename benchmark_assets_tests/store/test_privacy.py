import shlex

import pytest

from benchmark_assets.store.privacy import Privacy, public_name
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.study.file import load_study
from benchmark_assets_tests.toy import HIT_COLUMNS, Toy

OPTION = "-t/home/ann's work/tmp"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("privacy") / "my project" / "study")
    toy.write("../shared data/my hits.tsv", "")
    outside = {"tool": "/odd", "format": "blast", "relative": "mouse", "columns": HIT_COLUMNS}
    baseline = {"tool": "diamond", "run": "diamond", "settings": {"fast": [OPTION]}}
    toy.save(searches=[*toy.study["searches"], outside | {"path": "../shared data/my hits.tsv"}, baseline])
    store = toy.refresh("search_files").run.store
    return toy, Privacy(Snapshot(store, load_study(toy.file), ["search_files"], store.manifests))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("hits/a.tsv", "hits/a.tsv"),
        ("../ann/a.tsv", "a.tsv"),
        ("hits/../../ann/a.tsv", "a.tsv"),
        ("~/ann/a.tsv", "a.tsv"),
        ("/home/ann/a.tsv", "a.tsv"),
        ("https://example.org/pub/a.tar?token=1#in/b.tsv", "https://example.org/pub/a.tar#in/b.tsv"),
        ("ftp://ann:word@example.org/home/ann/a.tsv", "a.tsv"),
        ("http://anns-laptop:8000/ann/a.tar#in/b.tsv", "b.tsv"),
        ("http://127.0.0.1:8000/a.tsv", "a.tsv"),
        ("https://files.lab.internal/a.tsv", "a.tsv"),
    ],
)
def test_an_input_keeps_only_what_is_public(name, shown):
    assert public_name(name) == shown


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("../shared data/my hits.tsv, line 2: no.", "my hits.tsv, line 2: no."),
        ("also in {study}/../shared data/my hits.tsv.", "also in my hits.tsv."),
        ("{study}/hits/fast.mouse.tsv is cut", "hits/fast.mouse.tsv is cut"),
        ("delete {study}/results/downloads/x.", "delete OUT/downloads/x."),
        ("see {study}_of_ann/x and {project}/y.", "see [withheld] and [withheld]."),
        (OPTION, "-t[withheld]"),
        (shlex.join(["diamond", OPTION, "-p", "1"]), "diamond '-t[withheld]' -p 1"),
        ("--tmp=~/ann --db ../ann/db -x./../ann", "--tmp=[withheld] --db [withheld] -x[withheld]"),
        ('File "/home/ann b/x.py", line 2', 'File "[withheld]", line 2'),
        ("search (/scratch/ann/a.fa)", "search ([withheld])"),
        ("ann@node1:/data s3://anns/a file:///home/ann", "[withheld] [withheld] [withheld]"),
        ("from https://example.org/a?key=1: refused", "from https://example.org/a: refused"),
    ],
)
def test_paths_leave_messages_options_and_commands(study, text, shown):
    toy, privacy = study
    assert privacy.text(text.format(study=toy.folder, project=toy.folder.parent)) == shown


def test_other_slashes_stay(study):
    texts = ("fast / mouse", "PKS/NRPS", "P1/12-40", "hits/{setting}/*", "/odd", "awk '/^#/' 2>/dev/null")
    rows = [{"note": text, "n": 1} for text in texts]
    assert study[1].within(rows) == rows
