"""`make bench`: every benchmark, or those named, on simulated inputs."""

import argparse
import tempfile
from pathlib import Path

from benchmark_assets_tests.perf import costs, intervals, references, runs, site

CASES = runs.CASES | references.CASES | costs.CASES | site.CASES | intervals.CASES

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if unknown := set(options.cases) - CASES.keys():
        parser.error(f"there is no case {unknown.pop()}. The cases are: {', '.join(CASES)}")
    for name in options.cases or CASES:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{name}: {CASES[name](Path(folder), options.seed)}", flush=True)
