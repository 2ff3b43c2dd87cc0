"""A tiny domain study around some traces."""

import json

HIT = "{query}\tT1\t90\t20\t0\t0\t1\t20\t1\t20\t1e-5\t50\n"
FIELDS = "hash name status submit cpus realtime"
SEARCH_RULE = {"match": r"search \((?P<relative>\w+)", "tool": "mine", "stage": "search"}
HOUR = 3_600_000


def trace(*rows, fields=FIELDS):
    return "".join("\t".join(map(str, row)) + "\n" for row in [fields.split(), *rows])


def report(*rows, fields=FIELDS):
    records = ",".join(json.dumps(dict(zip(fields.split(), map(str, row), strict=True))) for row in rows)
    return f'<!DOCTYPE html>\n<script>\nwindow.data = {{ "trace":[\n{records}], "summary":[] }};\n</script>\n'


def write_study(folder, traces, relatives=("mouse",), n_queries=10, hit_queries=("Q0",), **compute):
    files = {
        "queries.fa": "".join(f">Q{number}\n{'ACDEFGHIKL' * 3}\n" for number in range(n_queries)),
        "targets.fa": f">T1\n{'ACDEFGHIKL' * 3}\n",
        "truth.csv": "protein,family,start,end\nQ0,F,1,20\nT1,F,1,20\n",
        **{f"{name}.m8": "".join(HIT.format(query=query) for query in hit_queries) for name in relatives},
        **traces,
    }
    study = {
        "name": "costs",
        "queries": "queries.fa",
        "relatives": dict.fromkeys(relatives, "targets.fa"),
        "truth_sets": {"truth": {"files": {"path": "truth.csv", "format": "table"}}},
        "searches": [{"tool": "mine", "format": "blast", "path": "{relative}.m8"}],
        "compute": {"traces": list(traces) or None, "tasks": [SEARCH_RULE], **compute},
    }
    for name, text in {**files, "study.yaml": json.dumps(study)}.items():
        (folder / name).write_text(text)
    return folder / "study.yaml"
