from benchmark_assets.formats.hits.reading import read_hits
from benchmark_assets.study.layout import Layout

BLAST = "Q1\tT1\t45.5\t100\t3\t0\t11\t110\t21\t120\t1e-30\t-2.5\n"
HIT = {"query": "Q1", "target": "T1", "qstart": 11, "qend": 110, "tstart": 21, "tend": 120, "score": -2.5}


def rows_of(file, format, threads=1, **layout):
    batches = read_hits(file, Layout(format=format, **layout), threads=threads)
    return [row for batch in batches for row in batch.to_pylist()]


def reader(file):
    """Reads any content, through this one file."""

    def read(content, format, **layout):
        file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return rows_of(file, format, **layout)

    return read
