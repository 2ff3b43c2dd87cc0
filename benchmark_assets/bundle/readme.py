"""The page that a bundle's reader opens first."""

from benchmark_assets.bundle.inputs import RERUN_OUT, STUDY_FILE
from benchmark_assets.store.privacy import WITHHELD

_RESULTS = """\
# {experiment}

These results were made by benchmark-assets {version}, at {written_at}.

| File | Holds |
|---|---|
| `report/index.html` | The report. Open it in a browser. |
| `*.parquet` | The scores. |
| `benchmark.duckdb` | Every table, with each column described. It needs no other file. |
| `provenance.json` | The study, the versions of the software, and the SHA-256 of every input and output. |

Keep the hidden folders, which the commands read. With benchmark-assets installed, run these in this folder:

```sh
benchmark-assets verify .
benchmark-assets explain . --tool TOOL --metric METRIC
```

The folders, user and host of the machine that made the results are not named. `{withheld}` stands in their place,
and a folder of inputs that lay outside the study's own has a number.

## Inputs

"""
_WITHOUT_INPUTS = """\
The inputs are not included. `provenance.json` gives each one's checksum, and the `path` at which `verify` looks for it.
"""
_WITH_INPUTS = f"""\
The inputs are under `inputs`, copied unchanged. To score them again, and compare:

```sh
benchmark-assets run {STUDY_FILE}
benchmark-assets diff . {RERUN_OUT}
```

If the study has a command under `run`, this may run it, so read the study first. The output of the searches that the
platform ran is kept in `{RERUN_OUT}/baselines`, and is used again while the programs are the same.
To repeat those searches, delete that folder, and put a path of your own wherever the study has `{WITHHELD}`.
"""


def readme(experiment: str, version: str, written_at: str, with_inputs: bool) -> str:
    results = _RESULTS.format(experiment=experiment, version=version, written_at=written_at, withheld=WITHHELD)
    return results + (_WITH_INPUTS if with_inputs else _WITHOUT_INPUTS)
