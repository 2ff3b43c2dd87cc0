"""What `dagster dev` and a Dagster deployment load: the study named by BENCHMARK_STUDY, or else the demo."""

import os
from pathlib import Path

from benchmark_assets.demo import DEFAULT_FOLDER
from benchmark_assets.orchestration.project import build_definitions
from benchmark_assets.orchestration.resources import OutputFolder
from benchmark_assets.store.folder import store_of
from benchmark_assets.study.file import load_study


def _study_file() -> Path:
    if named := os.environ.get("BENCHMARK_STUDY"):
        return Path(named)
    if (DEFAULT_FOLDER / "study.yaml").exists():
        return DEFAULT_FOLDER / "study.yaml"
    from benchmark_assets.demo.study import write_demo

    return write_demo(DEFAULT_FOLDER)


_study = load_study(_study_file())
defs = build_definitions(
    _study,
    OutputFolder.at(
        store_of(_study, os.environ.get("BENCHMARK_OUT")).out,
        workers=int(os.environ.get("BENCHMARK_WORKERS", 0)),
        scheduler=os.environ.get("BENCHMARK_SCHEDULER", ""),
    ),
    os.environ.get("BENCHMARK_REPORT_URL"),
)
