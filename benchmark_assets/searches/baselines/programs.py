"""How each baseline's program is called. Commands run in a folder of their own, where files have these names."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from benchmark_assets.errors import BenchmarkError
from benchmark_assets.searches.baselines import hmmer
from benchmark_assets.searches.baselines.measuring import NO_TELEMETRY

QUERIES, TARGETS, HMMS, DATABASE = "queries.fasta", "targets.fasta", "library.hmm", "database"
DOMAIN_TABLE, BLAST_TABLE = "hits.domtblout", "hits.m8"
PYHMMER = "pyhmmer"
# The standard twelve, with whole names: MMseqs2 would otherwise cut those that look like a database's.
_MMSEQS_COLUMNS = "qheader,theader,fident,alnlen,mismatch,gapopen,qstart,qend,tstart,tend,evalue,bits"


@dataclass(frozen=True)
class Program:
    executable: str
    search: str
    build: str | None = None  # With its executable, which may be another.
    hits: str = DOMAIN_TABLE
    thread_flags: Sequence[str] = ("--cpu",)
    # Options that would change where the hits go, or how they are written.
    fixed_flags: Sequence[str] = ()
    debian_package: str | None = None
    version_flag: str = "version"

    def version(self) -> str:
        if self.executable == PYHMMER:
            return f"{PYHMMER} {version(PYHMMER)}"
        remedy = f"Install it (on Debian: apt install {self.debian_package}), or take its `run:` out of the study"
        if not shutil.which(self.executable):
            raise BenchmarkError(f"{self.executable} is not on the PATH. {remedy}. Earlier results are kept.")
        asking = [self.executable, self.version_flag]
        answer = subprocess.run(asking, capture_output=True, text=True, errors="replace", env=os.environ | NO_TELEMETRY)
        if answer.returncode or not answer.stdout.split():
            raise BenchmarkError(f"`{shlex.join(asking)}` failed: {answer.stderr.strip()}. {remedy}.")
        return answer.stdout.strip().splitlines()[0].split()[-1]

    def search_command(self, arguments: Sequence[str], cores: int = 1) -> tuple[list[str], int]:
        """The command for a setting, and the cores that it reserves: `cores`, unless the setting names others."""
        command = self.search.split()
        if self.executable == PYHMMER:
            hmmer.parse_options(command[0], arguments)
        if fixed := [argument for argument in arguments if argument.partition("=")[0] in self.fixed_flags]:
            raise ValueError(f"{fixed[0]} is set by the platform, which has to find and read the hits. Remove it")
        flags = "|".join(self.thread_flags)
        asked = re.findall(rf"(?m)^(?:{flags})(?:[=\n]|(?=\d)|$)(.*)", "\n".join(arguments))
        if not asked:
            return [self.executable, *command, *arguments, self.thread_flags[0], str(cores)], cores
        if len(asked) > 1 or not re.fullmatch(r"[1-9][0-9]{0,3}", asked[0]):
            raise ValueError(f"give {self.thread_flags[0]} once, with the number of cores to reserve, 1 or more")
        return [self.executable, *command, *arguments], int(asked[0])

    def build_command(self) -> list[str] | None:
        return self.build.split() if self.build else None


PROGRAMS = {
    "phmmer": Program(PYHMMER, f"phmmer {QUERIES} {TARGETS} {DOMAIN_TABLE}"),
    "jackhmmer": Program(PYHMMER, f"jackhmmer {QUERIES} {TARGETS} {DOMAIN_TABLE}"),
    "hmmscan": Program(
        PYHMMER, f"hmmscan {QUERIES} {DATABASE} {DOMAIN_TABLE}", f"{PYHMMER} hmmpress {HMMS} {DATABASE}"
    ),
    "blastp": Program(
        "blastp",
        f"-query {QUERIES} -db {DATABASE} -out {BLAST_TABLE} -outfmt 6",
        f"makeblastdb -in {TARGETS} -dbtype prot -out {DATABASE}",
        BLAST_TABLE,
        thread_flags=("-num_threads",),
        fixed_flags=("-query", "-db", "-subject", "-remote", "-out", "-outfmt", "-html"),
        debian_package="ncbi-blast+",
        version_flag="-version",
    ),
    "mmseqs2": Program(
        "mmseqs",
        f"easy-search {QUERIES} {DATABASE} {BLAST_TABLE} tmp --format-output {_MMSEQS_COLUMNS}",
        f"mmseqs createdb {TARGETS} {DATABASE} --dbtype 1",
        BLAST_TABLE,
        thread_flags=("--threads",),
        fixed_flags=("--format-output", "--format-mode", "--db-output"),
        debian_package="mmseqs2",
    ),
    "diamond": Program(
        "diamond",
        f"blastp --query {QUERIES} --db {DATABASE} --out {BLAST_TABLE} --outfmt 6",
        f"diamond makedb --in {TARGETS} --db {DATABASE} --threads 1",
        BLAST_TABLE,
        thread_flags=("--threads", "-p"),
        fixed_flags=("--query", "-q", "--db", "-d", "--out", "-o", "--outfmt", "-f", "--compress", "--unal"),
        debian_package="diamond-aligner",
    ),
}


def as_process(command: Sequence[str]) -> list[str]:
    """A command as the operating system can start it from any folder."""
    executable, *arguments = command
    if executable == PYHMMER:
        return [sys.executable, "-P", hmmer.__file__, *arguments]
    return [str(Path(shutil.which(executable) or executable).absolute()), *arguments]
