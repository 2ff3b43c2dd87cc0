"""The frame of the site, which the tracks fill. Its templates, styles and scripts are in the folder `site`."""

import re
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, FileSystemBytecodeCache, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup

from benchmark_assets.errors import UsageError, listed
from benchmark_assets.figures.script import figure_script
from benchmark_assets.pages.experiment import Experiment, Row
from benchmark_assets.pages.page import Covered, Earlier, Files, Pages, no_earlier_site
from benchmark_assets.statistics.resampling import MIN_GROUPS
from benchmark_assets.store.snapshot import Snapshot
from benchmark_assets.tracks.registry import TRACKS
from benchmark_assets.tracks.track import Track

RESOURCES = Path(__file__).with_suffix("")


@dataclass(frozen=True)
class Part:
    """One track's part of a site."""

    pages: Pages
    experiments: list[Experiment]
    context: Row

    @property
    def covered(self) -> dict[str, dict[str, Covered]]:
        """By tool and experiment."""
        found: dict[str, dict[str, Covered]] = {}
        for experiment in self.experiments:
            for tool, covered in self.pages.covered(experiment).items():
                found.setdefault(tool, {})[experiment.name] = covered
        return dict(sorted(found.items()))


@dataclass(frozen=True)
class Sheet:
    """A page, ready to be filled in."""

    title: str
    template: str
    context: Row


def site_files(
    snapshots: Sequence[Snapshot], is_in_out: bool = False, earlier: Earlier = no_earlier_site
) -> dict[str, bytes]:
    """By their path in the site. `is_in_out` says that it is to be OUT/report, and can find OUT from there."""
    _require_distinct_names(snapshots)
    experiments = [Experiment(snapshot) for snapshot in snapshots]
    files = Files(earlier)
    files |= _static(RESOURCES, "static")
    files["static/figures.js"] = figure_script()
    tracks = [(track.pages(), members) for track in TRACKS if (members := _members(track, experiments))]
    for pages, _ in tracks:
        files |= _static(pages.folder, f"static/{pages.name}")
    # Much of a large site's time goes to reading and compressing, which threads do side by side.
    with ThreadPoolExecutor(2) as threads:
        shared = [threads.submit(pages.context, members, files) for pages, members in tracks]
        own = [
            (at, page, shown, threads.submit(page.context, shown, files))
            for at, (pages, members) in enumerate(tracks)
            for page in pages.pages
            if (shown := list(filter(page.is_in, members)))  # A page that no experiment has is left out.
        ]
    parts = [
        Part(*track, context.result() | {"experiments": track[1]})
        for track, context in zip(tracks, shared, strict=True)
    ]
    sheets = {
        page.name: Sheet(
            page.title,
            f"{parts[at].pages.name}/{page.name}.html",
            parts[at].context | {"experiments": shown} | context.result(),
        )
        for at, page, shown, context in own
    }
    for name in ("coverage", "methods"):
        sheets[name] = Sheet(name.title(), f"{name}.html", {"experiments": experiments, "parts": parts})

    addresses = {name: f"{name}.html" for name in sheets} | {next(iter(sheets)): "index.html"}
    templates = _templates(parts)
    templates.globals |= {
        "site_name": experiments[0].name if len(experiments) == 1 else f"{len(experiments)} experiments",
        "has_several": len(experiments) > 1,
        "addresses": addresses,
        "titles": {name: sheet.title for name, sheet in sheets.items()},
        "is_in_out": is_in_out,
        "min_groups": MIN_GROUPS,
        "part_of": lambda part, name, **more: templates.get_template(f"{part.pages.name}/{name}").render(
            part.context, **more
        ),
    }
    for name, sheet in sheets.items():
        files[addresses[name]] = templates.get_template(sheet.template).render(sheet.context, page=name).encode()
    return dict(sorted(files.items()))


def _require_distinct_names(snapshots: Sequence[Snapshot]) -> None:
    name, count = Counter(snapshot.study.name for snapshot in snapshots).most_common(1)[0]
    if count > 1:
        folders = listed(snapshot.store.out for snapshot in snapshots if snapshot.study.name == name)
        raise UsageError(
            f"{folders} each hold an experiment called {name!r}, so a reader could not tell them apart. "
            "Give each study its own `name` and run it again, or leave one out."
        )


def _members(track: Track, experiments: Sequence[Experiment]) -> list[Experiment]:
    return [experiment for experiment in experiments if track.is_in(experiment.study)]


def _static(resources: Path, folder: str) -> dict[str, bytes]:
    return {f"{folder}/{path.name}": path.read_bytes() for path in sorted(resources.glob("static/*"))}


def _templates(parts: Sequence[Part]) -> Environment:
    tracks = PrefixLoader({part.pages.name: FileSystemLoader(part.pages.folder / "templates") for part in parts})
    templates = Environment(
        loader=ChoiceLoader([FileSystemLoader(RESOURCES / "templates"), tracks]),
        # Compiling the templates takes longer than all else, for a small study.
        bytecode_cache=FileSystemBytecodeCache(),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["whole"] = "{:,.0f}".format
    templates.filters["fraction"] = "{:.3f}".format
    templates.filters["plain"] = "{:,g}".format
    templates.filters["percent"] = "{:.1%}".format
    templates.filters["breakable"] = _breakable
    # The keys of a cell's `data-values` are the columns of a CSV file, in their order.
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates


def _breakable(name: str) -> Markup:
    """A name, which may break over lines between its words."""
    return Markup("<wbr>").join(re.split(r"(?<=[_/+])|(?<=[a-z]{4})(?=[A-Z][a-z]{3})", name))
