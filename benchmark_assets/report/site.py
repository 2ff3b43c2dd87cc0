"""The files of a site over one or more experiments. Its templates, styles and scripts are in the folder `site`."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from pydantic_core import to_json

from benchmark_assets.errors import UsageError, listed
from benchmark_assets.report.boards import MAX_CURVES, boards
from benchmark_assets.report.experiment import Experiment, Row, cited
from benchmark_assets.report.methods import sizes, worked_example
from benchmark_assets.report.scopes import scopes
from benchmark_assets.report.tools import tools
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.clusters.result import HEADLINES

RESOURCES = Path(__file__).with_suffix("")
# A stratum with fewer annotations than this is greyed.
MIN_ANNOTATIONS = 30
AXES = {"length": "Length", "identity": "Identity", "plddt": "pLDDT", "feature_type": "Feature type"}

Files = dict[str, bytes]


def site_files(snapshots: Sequence[Snapshot], folder: Path) -> Files:
    """By their path in the site, which is to stand in this folder."""
    _require_distinct_names(snapshots)
    experiments = [Experiment(snapshot) for snapshot in snapshots]
    with_domains = [experiment for experiment in experiments if experiment.study.has_domains]
    with_clusters = [experiment for experiment in experiments if experiment.study.clusters]
    pages = ["leaderboard", "plots", "tools"] * bool(with_domains) + ["clusters"] * bool(with_clusters)
    pages += ["coverage", "methods"]
    addresses = {page: f"{page}.html" for page in pages} | {pages[0]: "index.html"}

    files = {f"static/{path.name}": path.read_bytes() for path in sorted((RESOURCES / "static").iterdir())}
    files["static/plotly.min.js"] = _plotly()
    index = [_index(experiment, files) for experiment in with_domains]
    context = {
        "addresses": addresses,
        "experiments": experiments,
        # Relative, so that the site names no more of the user's folders than it must.
        "outs": [(each.study.name, os.path.relpath(each.store.out, folder)) for each in snapshots],
        "with_domains": with_domains,
        "with_clusters": with_clusters,
        "tools": {experiment.name: tools(experiment) for experiment in experiments},
        "scopes": {experiment.name: scopes(experiment) for experiment in experiments},
        "site": {"experiments": index, "axes": AXES, "min_annotations": MIN_ANNOTATIONS, "max_curves": MAX_CURVES},
        "headlines": HEADLINES,
        "min_groups": MIN_GROUPS,
        "sizes": sizes,
        "worked_example": worked_example,
    }
    templates = _templates()
    for page, address in addresses.items():
        files[address] = templates.get_template(f"{page}.html").render(context, page=page).encode()
    return files


def _require_distinct_names(snapshots: Sequence[Snapshot]) -> None:
    name, count = Counter(snapshot.study.name for snapshot in snapshots).most_common(1)[0]
    if count > 1:
        folders = listed(snapshot.store.out for snapshot in snapshots if snapshot.study.name == name)
        raise UsageError(
            f"{folders} each hold an experiment called {name!r}, so a reader could not tell them apart. "
            "Give each study its own `name` and run it again, or leave one out."
        )


def _index(experiment: Experiment, files: Files) -> Row:
    """What a page knows of an experiment before it loads a board. The boards are added to `files`."""
    study = experiment.study
    return {
        "name": study.name,
        "truth_sets": [{"name": name, "release": truth.release} for name, truth in study.truth_sets.items()],
        "relatives": [{"name": name, "mya": relative.mya} for name, relative in study.relatives.items()],
        "prices": study.compute.prices.model_dump(),
        "costs": experiment.costs,
        "tools": sorted({entry.tool for entry in study.searches}),
        "baselines": [entry.tool for entry in study.searches if entry.run],
        "traces": cited(experiment.snapshot.inputs(experiment.snapshot.shards("trace_files"))),
        "boards": [
            {
                "truth_set": board.truth_set,
                "relative": board.relative,
                "scores": _add_data(files, board.scores),
                "curves": _add_data(files, board.curves),
            }
            for board in boards(experiment)
        ],
    }


def _add_data(files: Files, data: Row) -> str:
    """A script, as a page on file:// may fetch nothing else. Named by content, so that no cache serves an old one."""
    script = b"document.currentScript.data = %b;\n" % to_json(data, ensure_ascii=True)
    name = f"data/{hashlib.sha256(script).hexdigest()[:16]}.js"
    files[name] = script
    return name


def _plotly() -> bytes:
    # Importing the package would take longer than making the site.
    package = find_spec("plotly")
    assert package and package.origin
    return (Path(package.origin).parent / "package_data" / "plotly.min.js").read_bytes()


def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(RESOURCES / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["whole"] = "{:,.0f}".format
    templates.filters["fraction"] = "{:.3f}".format
    templates.filters["plain"] = "{:,g}".format
    return templates
