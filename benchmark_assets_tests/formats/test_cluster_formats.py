import gzip
import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmark_assets.errors import InputError
from benchmark_assets.formats.clusters.tables import read_aliases, read_record_lengths
from benchmark_assets.formats.text import archives, documents
from benchmark_assets.tracks.clusters.loading import load_predictions, load_scope, load_truth
from benchmark_assets.tracks.clusters.tables import ClusterPredictions, KnownClusters
from benchmark_assets_tests.tracks.clusters.helpers import PREDICTIONS, TRUTH, mibig_entry, write, write_tar

GECCO = "sequence_id cluster_id start end average_p max_p type"
DEEPBGC = "sequence_id detector detector_label bgc_candidate_id nucl_start nucl_end deepbgc_score hmm_score"


def antismash_json(location, **record):
    features = [
        {"type": kind, "location": location, "qualifiers": {"region_number": ["7"], "product": ["NRPS", "T1PKS"]}}
        for kind in ("protocluster", "region")
    ]
    records = [{"id": "empty", "features": []}, {"id": "c1", "features": features, **record}]
    return json.dumps({"version": "8.0.4", "records": records})


def antismash_genbank(*comment, location="1..60"):
    lines = [
        "LOCUS       c1                        60 bp    DNA     linear   UNK 01-JAN-1980",
        "ACCESSION   c1",
        "VERSION     c1",
        "COMMENT     ##antiSMASH-Data-START##",
        *(f"            {line}" for line in ["Version      :: 6.1.1", *comment, "##antiSMASH-Data-END##"]),
        "FEATURES             Location/Qualifiers",
        f"     region          {location}",
        *(f"                     /{text}" for text in ['product="NRPS"', 'product="T1PKS"', 'region_number="7"']),
        "ORIGIN",
        "        1" + " acgtacgtac" * 6,
        "//",
    ]
    return "\n".join(lines) + "\n"


REGION_FILE = antismash_genbank("Orig. start :: 100", "Orig. end   :: 160")


def put(file, text):
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(text if isinstance(text, bytes) else text.encode())
    return file


def pool(format, *files, detector=None):
    return load_predictions({str(file): file for file in files}, format, detector)


def columns(table, *names):
    return [tuple(row.values()) for row in table.select(names).to_pylist()]


def mibig(*files, statuses=("active",), lengths=()):
    return load_truth({str(file): file for file in files}, "mibig", statuses, lengths)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (antismash_json("[100:160](+)"), ("c1", 100, 160, None)),
        (antismash_json("[<0:>60]", original_id="long.1"), ("long.1", 0, 60, None)),
        (antismash_json("join{[980:1000](+), [0:40](+)}"), ("c1", 980, 40, 1000)),
        (REGION_FILE, ("c1", 100, 160, None)),
        ("\ufeff" + REGION_FILE.replace("\n", "\r\n"), ("c1", 100, 160, None)),
        (antismash_genbank("Orig. start :: 980", "Orig. end :: 40"), ("c1", 980, 40, 1000)),
        (
            antismash_genbank("Original ID  :: long.1", "NOTE: a note", "Orig. start::<0", "Orig. end  :: >60"),
            ("long.1", 0, 60, None),
        ),
        (antismash_genbank(location="11..50"), ("c1", 10, 50, None)),
        (antismash_genbank("Starting at  :: 5000", location="11..50"), ("c1", 5010, 5050, None)),
        (antismash_genbank("Starting at :: 5000", "Orig. start :: 100", "Orig. end :: 160"), ("c1", 5100, 5160, None)),
        (antismash_genbank("Starting at  :: 1", "Ending at    :: 60", location="11..50"), ("c1", 10, 50, None)),
        (antismash_genbank(location="join(51..60,1..20)"), ("c1", 50, 20, 60)),
    ],
)
def test_antismash_regions(tmp_path, text, expected):
    table = pool("antismash", put(tmp_path / "renamed.gz", gzip.compress(text.encode()))).predictions
    assert columns(table, "contig", "start", "end", "record_length") == [expected]
    assert columns(table, "region_id", "p_bgc", "predicted_class") == [(f"{expected[0]}.region007", 1, "NRPS;T1PKS")]


def test_a_genbank_file_tells_where_its_runs_json_starts(tmp_path):
    whole = put(tmp_path / "a.gbk", antismash_genbank("Starting at  :: 5000"))
    results = put(tmp_path / "a.json", antismash_json("[0:60]"))
    assert columns(pool("antismash", whole, results).predictions, "start", "end") == [(5000, 5060)]


def test_a_folders_copies_of_a_region_are_one_but_another_runs_are_not(tmp_path):
    region = put(tmp_path / "a/c1.region007.gbk", antismash_genbank("Orig. start :: 0", "Orig. end :: 60"))
    whole, results = (
        put(tmp_path / "a/a.gbk", antismash_genbank()),
        put(tmp_path / "a/a.json", antismash_json("[0:60]")),
    )
    assert columns(pool("antismash", whole, results, region).predictions, "file", "line") == [(str(region), 10)]
    assert (pool("antismash", results, region).n_genomes, pool("antismash", region).n_genomes) == (1, None)
    with pytest.raises(InputError, match="assemblies reuse contig names"):
        pool("antismash", results, put(tmp_path / "b/b.json", antismash_json("[0:60]")))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"tool": {}, "records": [{"name": "c1", "subregions": []}]}', "side-loading"),
        (antismash_json("[0:60]")[:-9], "not antiSMASH's JSON"),
        (antismash_json("[60:60]"), "has the location"),
        (antismash_json("[0:60]").replace('"7"', '"x"'), "no region_number"),
        (REGION_FILE[:-20], "cut short"),
        (REGION_FILE.replace("antiSMASH", "Assembly"), "no antiSMASH-Data comment"),
        (REGION_FILE.replace("region    ", "cluster   "), "0 region features"),
        (antismash_genbank("Starting at :: far"), "`Starting at` 'far'"),
        (antismash_genbank("Starting at :: 9", location="join(51..60,1..20)"), "over the origin .* --start"),
        (GECCO, "neither JSON nor GenBank"),
    ],
)
def test_antismash_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        pool("antismash", put(tmp_path / "file", text))


@pytest.mark.parametrize("id_column", ["cluster_id", "bgc_id"])
def test_gecco_counts_from_one(tmp_path, id_column):
    file = write(tmp_path / "g.tsv", GECCO.replace("cluster_id", id_column), "01 01_cluster_1 1 90 0.8 0.99 NRP;RiPP")
    table = pool("gecco", file).predictions
    assert columns(table, *table.column_names[:6]) == [("01_cluster_1", "01", 0, 90, 0.8, "NRP;RiPP")]


def test_deepbgc_rows_take_their_own_detectors_score(tmp_path):
    file = write(tmp_path / "d.tsv", DEEPBGC, "c deepbgc deepbgc a 0 9 0.6 0.1", "c hmm strict b 5 9  0.7")
    both = pool("deepbgc", file)
    assert columns(both.predictions, "region_id", "start", "p_bgc") == [("a", 0, 0.6), ("b", 5, 0.7)]
    assert "deepbgc, strict are pooled" in both.warnings[0]
    assert columns(pool("deepbgc", file, detector="strict").predictions, "region_id") == [("b",)]
    with pytest.raises(InputError, match="only of deepbgc, strict"):
        pool("deepbgc", file, detector="other")


def test_files_that_share_a_contig_are_reported(tmp_path):
    files = [write(tmp_path / f"{n}.tsv", DEEPBGC, f"c deepbgc deepbgc c_{n}-9.1 {n} 9 0.6 0") for n in (1, 2)]
    assert "reuse contig names" in pool("deepbgc", *files).warnings[0]


@pytest.mark.parametrize(("format", "header"), [("gecco", DEEPBGC), ("deepbgc", GECCO), ("table", GECCO)])
def test_a_table_of_another_format_is_refused(tmp_path, format, header):
    with pytest.raises(InputError, match=r"it is not .*there is no column"):
        pool(format, write(tmp_path / "t.tsv", header))


def test_mibig_entries_become_clusters(tmp_path):
    unusable = ["", "wp_1.1", "GCF_1.1", "ASM12v1", "NZ_ABCD01000000"]
    version_3 = {"mibig_accession": "BGC7", "status": "active", "biosyn_class": ["NRP"]}
    entries = [
        mibig_entry("BGC2", ("A.1", 1, 500)),
        mibig_entry("BGC1", ("A.1", 0, 500), classes=["PKS", "NRPS"]),
        mibig_entry("BGC3", ("B.1", 0, 0), ("B.1", 2, 500), ("ABCD01000000.1", 101, 900)),
        mibig_entry("BGC4", *((contig, 1, 900) for contig in unusable)),
        mibig_entry("BGC5", ("C.1", 1, 900), status="retired"),
        json.dumps({"cluster": version_3 | {"loci": {"accession": "D.1", "start_coord": 11, "end_coord": 900}}}),
        json.dumps(
            {"cluster": version_3 | {"mibig_accession": "BGC8", "loci": {"accession": "E.1", "start_coord": 9}}}
        ),
    ]
    members = {f"mibig/{n}.json": text for n, text in enumerate(entries)}
    archive = write_tar(tmp_path / "mibig.tgz", members | {"mibig/._0.json": "\0", "README": ""})
    folder = [put(tmp_path / name, text) for name, text in members.items()]
    for truth in (mibig(archive), mibig(*folder)):
        assert truth.n_unbounded == 2
        assert columns(truth.clusters, "cluster_id", "contig", "start", "end", "cluster_class") == [
            ("BGC1", "A.1", 0, 500, "PKS/NRPS"),
            ("BGC3.3", "ABCD01000000.1", 100, 900, "PKS"),
            ("BGC7", "D.1", 10, 900, "NRP"),
        ]
    wider = mibig(archive, statuses=["active", "retired"], lengths=[write(tmp_path / "l", "contig length", "E.1 700")])
    assert wider.n_unbounded == 1
    assert {("BGC5", 0, 900), ("BGC8", 0, 700)} < set(columns(wider.clusters, "cluster_id", "start", "end"))
    with pytest.raises(InputError, match="the entry BGC2 is also in"):
        mibig(archive, folder[0])


def test_mibig_refusals(tmp_path, monkeypatch):
    archive = write_tar(tmp_path / "mibig.tar.gz", {"1.json": mibig_entry("BGC1", ("A.1", 1, 900)) + " " * 900_000})
    for file, message in [
        (put(tmp_path / "cut.tar.gz", archive.read_bytes()[:-30]), "not a whole tar archive"),
        (write_tar(tmp_path / "gbk.tar.gz", {"1.gbk": ""}), "holds no .json file"),
        (write_tar(tmp_path / "other.tar.gz", {"1.json": "{}"}), "other.tar.gz/1.json: it is not a MIBiG entry"),
        (put(tmp_path / "short.json", mibig_entry("BGC1", ("A.1", 1, 9))), "gives no known cluster"),
    ]:
        with pytest.raises(InputError, match=message):
            mibig(file)
    for module, limit in ((documents, "MAX_DOCUMENT_BYTES"), (archives, "EXPANSION_ALLOWANCE_BYTES")):
        with monkeypatch.context() as patch, pytest.raises(InputError, match="expands"):
            patch.setattr(module, limit, 1000)
            mibig(archive)


@pytest.mark.parametrize(
    ("read", "rows", "message"),
    [
        (read_aliases, ["alias canonical", "a b", "a b", "a c"], "line 4: a has two values of canonical, b and c"),
        (read_aliases, ["alias canonical", "a b", "b c"], "line 2: a is an alias of b, which is itself an alias of c"),
        (read_record_lengths, ["contig length", "a 0"], "line 2: the length 0"),
    ],
)
def test_contradictory_mappings_are_refused(tmp_path, read, rows, message):
    with pytest.raises(InputError, match=message):
        read([write(tmp_path / "t.tsv", *rows)])


def predictions_of(format):
    return lambda file: ClusterPredictions.conform(pool(format, file).predictions, without=["tool"])


def truth_of(format):
    return lambda file: KnownClusters.conform(load_truth({"f": file}, format, ["active"], []).clusters)


def tsv(*rows):
    return "".join(row.replace(" ", "\t") + "\n" for row in rows)


SAMPLES = {
    "antismash_json": (predictions_of("antismash"), antismash_json("join{[980:1000](+), [0:40](+)}")),
    "antismash_genbank": (predictions_of("antismash"), REGION_FILE + antismash_genbank().replace("c1", "c2")),
    "gecco": (predictions_of("gecco"), tsv(GECCO, "c a 1 90 0.8 0.9 NRP", "c b 5 70 0.8 0.9 NRP")),
    "deepbgc": (predictions_of("deepbgc"), tsv(DEEPBGC, "c deepbgc d a 0 9 0.6 0", "c hmm h b 5 9 0 0.7")),
    "predictions": (predictions_of("table"), tsv(PREDICTIONS, "a c 0 9 1", "b c 5 9 0.5")),
    "truth": (truth_of("table"), tsv(TRUTH, "a c 0 9 PKS", "b c 5 9 PKS")),
    "mibig": (truth_of("mibig"), mibig_entry("BGC1", ("A.1", 1, 900), ("B.1", 0, 0))),
    "aliases": (lambda file: read_aliases([file]), tsv("alias canonical", "a b", "c b")),
    "lengths": (lambda file: read_record_lengths([file]), tsv("contig length", "a 900", "b 700")),
    "contigs": (lambda file: load_scope({"f": file}), "# scope\na\t900\nb\n"),
}
PIECES = [
    b"",
    b"\t",
    b"\n",
    b'"',
    b"-",
    b"9" * 20,
    b"null",
    b"[]",
    b"{",
    b"//\n",
    b"\xff",
    b"\0",
    "²٣".encode(),
    b"nan",
]
edits = st.lists(
    st.tuples(st.integers(0, 10_000), st.integers(0, 12), st.sampled_from(PIECES) | st.binary(max_size=6)), max_size=4
)


def damaged(data, edits):
    for at, length, piece in edits:
        at %= len(data) + 1
        data = data[:at] + piece + data[at + length :]
    return data


@pytest.mark.parametrize("kind", SAMPLES)
@settings(max_examples=60)
@given(edits)
def test_any_damage_gives_a_valid_table_or_a_refusal(tmp_path, kind, edits):
    read, text = SAMPLES[kind]
    with suppress(*[InputError] * bool(edits)):
        assert read(put(tmp_path / "file", damaged(text.encode(), edits))) is not None


@given(edits, st.booleans())
def test_a_damaged_archive_gives_a_table_or_a_refusal(tmp_path, edits, is_compressed):
    data = write_tar(tmp_path / "sound.tar.gz", {"1.json": SAMPLES["mibig"][1]}).read_bytes()
    with suppress(*[InputError] * bool(edits)):
        file = put(tmp_path / "mibig.tar", damaged(data if is_compressed else gzip.decompress(data), edits))
        assert len(truth_of("mibig")(file))
