"""How study.tar.xz was made: a small simulated study, with its output folder in format 1.

Run it from a checkout of commit a2f426c, the last to write that format: `python PATH/make.py PATH/study.tar.xz`.
So that the archive is small and names no machine, the report's copy of Plotly is left empty, and the user, the host
and the processor are made up.
"""

import hashlib
import random
import shutil
import subprocess
import sys
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

FOLDER = Path("/tmp/earlier_project")
RUN = """
import getpass, socket
from benchmark_assets.baselines import running
from benchmark_assets.cli import main
from benchmark_assets.report import site
getpass.getuser, socket.gethostname = lambda: "earlier_user", lambda: "earlier_host"
running._processor, site._plotly = lambda: "simulated processor", bytes
main()
"""
STUDY = """\
# Everything here is simulated.
name: simulated_format_1
queries: queries.fasta
relatives: {{near: {{proteome: near.fasta, mya: 90}}}}
truth_sets:
  domains: {{files: [{{path: {{url: "{url}", sha256: "{sha256}"}}, format: table}}]}}
searches:
  - {{tool: phmmer, run: phmmer}}
  - {{tool: mine, format: blast, path: "hits/{{setting}}.{{relative}}.tsv", columns: {columns}}}
compute:
  reported: [{{tool: mine, setting: fast, core_hours: 0.5}}]
clusters:
  truth: {{path: known.tsv, format: table}}
  scopes: {{both: contigs.txt}}
  predictions: [{{tool: wide, path: wide.tsv}}, {{tool: tight, path: tight.tsv}}]
"""


def write(name, rows):
    (FOLDER / name).parent.mkdir(parents=True, exist_ok=True)
    (FOLDER / name).write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))


def write_inputs():
    draw, numbers, letters = random.Random(0), range(8), "ACDEFGHIKLMNPQRSTVWY"
    ancestors = [draw.choices(letters, k=150) for _ in numbers]
    for file, prefix in (("queries", "Q"), ("near", "N")):
        sequences = ["".join(draw.choice(letters) if draw.random() < 0.2 else x for x in each) for each in ancestors]
        write(f"{file}.fasta", ([f">{prefix}{n}\n{sequences[n]}"] for n in numbers))
    domains = [(f"{prefix}{n}", f"F{n}", 11, 120) for prefix in "QN" for n in numbers]
    write("server/domains.tsv", [("protein", "family", "start", "end"), *domains])
    write("hits/fast.near.tsv", ((f"Q{n}", f"N{n if n < 5 else 0}", 5, 125, 5, 125, 90 - n) for n in numbers))
    write("hits/cut.near.tsv", [("Q0", "N0", 5, 125, 5, 125, 90), ("Q1", "N1", 5)])
    places = [("AB"[n % 2], n * 10_000 + 5000, n * 10_000 + 8000) for n in numbers]
    write("contigs.txt", "AB")
    known = [(f"known{n}", *place, "PKS/NRPS" if n else "terpene") for n, place in enumerate(places)]
    write("known.tsv", [("cluster_id", "contig", "start", "end", "class"), *known])
    for tool, margin, found in (("wide", 2000, places[:7]), ("tight", 100, places[4:])):
        calls = [(f"p{n}", at, start - margin, end + margin, 0.5 + n / 20) for n, (at, start, end) in enumerate(found)]
        write(f"{tool}.tsv", [("region_id", "contig", "start", "end", "p_bgc"), *calls])


def anonymous(member):
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    return member


def main(archive):
    FOLDER.mkdir()
    write_inputs()
    handler = partial(SimpleHTTPRequestHandler, directory=FOLDER / "server")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        study = STUDY.format(
            url=f"http://127.0.0.1:{server.server_port}/domains.tsv",
            sha256=hashlib.sha256((FOLDER / "server/domains.tsv").read_bytes()).hexdigest(),
            columns="[query, target, qstart, qend, tstart, tend, bits]",
        )
        (FOLDER / "study.yaml").write_text(study)
        # It exits with 1, because hits/cut.near.tsv is there to be refused.
        subprocess.run([sys.executable, "-c", RUN, "run", FOLDER / "study.yaml"], check=False)
    shutil.rmtree(FOLDER / "server")
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(FOLDER, "study", filter=anonymous)
    shutil.rmtree(FOLDER)


if __name__ == "__main__":
    main(sys.argv[1])
