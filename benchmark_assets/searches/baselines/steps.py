"""Planning the baselines: one shard for each search, and one, with no setting, for each database."""

import uuid
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.task import Task
from benchmark_assets.errors import UsageError
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines import kept, running
from benchmark_assets.searches.baselines.kept import Invocation
from benchmark_assets.searches.baselines.programs import PROGRAMS
from benchmark_assets.searches.baselines.tables import BaselineRuns
from benchmark_assets.store.records import Facts, digest
from benchmark_assets.study.model import Study
from benchmark_assets.study.search import DEFAULT_SETTING, Search
from benchmark_assets.tracks.proteins.reference.tables import Proteins


class EntryFacts(Facts, frozen=True):
    entry: str


def plan(planner: Planner) -> Iterator[Task]:
    fresh_attempt = uuid.uuid4().hex

    @cache
    def content_of(relative: str | None) -> str:
        shards = planner.select(Proteins, relative=relative)
        return digest(planner.store.read(shards, Proteins.arrow_schema(), ["protein", "md5"]).to_pydict())

    planned: dict[tuple[str | None, ...], Invocation] = {}
    for index, entry in enumerate(planner.study.searches):
        if not entry.run:
            continue
        program = PROGRAMS[entry.run]
        common = {"program": entry.run, "version": program.version()}
        hmms = sorted(planner.files(SearchFiles, role="hmms", entry=str(index)), key=lambda file: file.sha256)
        for relative in _relatives(planner.study, entry):
            targets = [file.sha256 for file in hmms] or [content_of(relative)]
            command = program.build_command()
            database = Invocation(**common, command=command, cpus=1, inputs=targets) if command else None
            invocations: dict[str | None, Invocation] = {None: database} if database else {}
            for setting, arguments in (entry.settings or {entry.setting or DEFAULT_SETTING: []}).items():
                try:
                    command, cpus = program.search_command(arguments)
                except ValueError as error:
                    raise _invalid(planner.study, index, f"setting {setting!r}: {error}") from error
                inputs = [content_of(None), *targets]
                invocations[setting] = Invocation(**common, command=command, cpus=cpus, inputs=inputs)
            for name, invocation in invocations.items():
                labels = {"tool": entry.tool, "setting": name, "relative": relative}
                earlier = planned.setdefault(tuple(labels.values()), invocation)
                if earlier is not invocation and name is not None:
                    raise _invalid(planner.study, index, f"an earlier entry runs the setting {name!r} too. Rename one")
                if earlier is not invocation and earlier == invocation:
                    continue
                # A lost output gets a new attempt, and so a new shard, with the new measurement.
                record = kept.find(planner.store, invocation)
                params = {
                    "search": invocation if name else None,
                    "database": database,
                    "attempt": record.attempt if record else fresh_attempt,
                }
                uses = [planner.select(Proteins, relative=side) for side in dict.fromkeys([None, relative])]
                yield Task(
                    labels, uses, [replace(file, labels={}) for file in hmms], params, EntryFacts(entry=str(index))
                )


def _relatives(study: Study, entry: Search) -> list[str | None]:
    return [entry.relative] if entry.is_direct or entry.relative else list(study.relatives)


def _invalid(study: Study, index: int, problem: str) -> UsageError:
    return UsageError(f"{study.file} (searches.{index}): {problem}.")


STEPS = [
    Step(
        [Asset(BaselineRuns, reads=[Proteins, SearchFiles])],
        "searches",
        plan,
        running.build,
        lambda study: study.has_baselines,
        on_workers=True,
    )
]
