"""Planning what the platform runs: one shard for each search, and one, with no setting, for each database."""

import logging
import os
import shlex
import uuid
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from benchmark_assets.engine.planner import Planner
from benchmark_assets.engine.step import Asset, Step
from benchmark_assets.engine.table import Table
from benchmark_assets.engine.task import Task
from benchmark_assets.errors import listed
from benchmark_assets.inputs.commands import ARGUMENT, PROGRAM
from benchmark_assets.inputs.tables import SearchFiles
from benchmark_assets.searches.baselines import kept, running
from benchmark_assets.searches.baselines.command import COMMAND, Command
from benchmark_assets.searches.baselines.kept import Invocation
from benchmark_assets.searches.baselines.programs import PROGRAMS
from benchmark_assets.searches.baselines.running import RunParams
from benchmark_assets.searches.baselines.tables import BaselineRuns, EntryFacts
from benchmark_assets.searches.space import SearchSpace
from benchmark_assets.store.records import InputFile, digest
from benchmark_assets.study.search import Search

log = logging.getLogger(__name__)


def step(spaces: Sequence[SearchSpace]) -> Step[RunParams]:
    reads: list[type[Table]] = [*(space.sequences for space in spaces), SearchFiles]
    return Step(
        [Asset(BaselineRuns, reads=reads, checks=[running.FILES_UNCHANGED, running.LAST_LINE_ENDED])],
        "searches",
        partial(plan, spaces),
        running.build,
        lambda study: study.has_baselines,
        on_workers=True,
        survives_refusals=True,
    )


def plan(spaces: Sequence[SearchSpace], planner: Planner) -> list[Task[RunParams]]:
    fresh_attempt = uuid.uuid4().hex
    tasks = [task for space in spaces for task in _TrackPlan(planner, space, fresh_attempt).tasks()]
    _announce([task for task in tasks if task.params.attempt == fresh_attempt])
    return tasks


def _announce(tasks: Sequence[Task[RunParams]]) -> None:
    """A study that runs code says what it is about to run."""
    targets = defaultdict(list)
    for task in tasks:
        if search := task.params.search:
            what = task.labels["tool"], task.labels["setting"], shlex.join(search.command)
            targets[what].append(task.labels["relative"])
    for (tool, setting, command), relatives in targets.items():
        where = f" on {listed(relatives)}" if any(relatives) else ""
        log.info("Running %s / %s%s: %s", tool, setting, where, command)


@dataclass
class _TrackPlan:
    planner: Planner
    space: SearchSpace
    # A lost or refused output gets a new attempt, and so a new shard, with the new measurement.
    fresh_attempt: str
    contents: dict[str | None, str] = field(default_factory=dict)

    def tasks(self) -> Iterator[Task[RunParams]]:
        study = self.planner.study
        planned: dict[tuple[str | None, ...], list[RunParams]] = defaultdict(list)
        for place, entry in self.space.entries(study).items():
            if not entry.run:
                continue
            files = self.planner.files(SearchFiles, entry=place)
            hmms = [] if entry.is_command else sorted(files, key=lambda file: file.sha256)
            runs = self._of_command(entry, files) if entry.is_command else self._of_baseline(entry, hmms)
            for setting, relative, params in runs:
                labels = {"track": self.space.track, "tool": entry.tool, "setting": setting, "relative": relative}
                earlier = planned[entry.tool, setting, relative]
                if earlier and setting:
                    raise self.space.invalid(
                        study, entry, f"an earlier entry runs the setting {setting!r} too. Rename one"
                    )
                if params not in earlier:
                    earlier.append(params)
                    yield Task(
                        labels,
                        [self.space.select(self.planner, side) for side in (None, relative)],
                        [replace(file, labels={}) for file in hmms],
                        params,
                        EntryFacts(entry=place),
                        cores=params.search.cpus if params.search else 1,
                    )

    def _of_baseline(
        self, entry: Search, hmms: Sequence[InputFile]
    ) -> Iterator[tuple[str | None, str | None, RunParams]]:
        program = PROGRAMS[str(entry.run)]
        invocation = partial(Invocation, program=str(entry.run), version=program.version())
        for relative in self.space.relatives_of(self.planner.study, entry):
            targets = [file.sha256 for file in hmms] or [self._content(relative)]
            database = None
            if command := program.build_command():
                database = invocation(command=command, cpus=1, inputs=targets)
                yield None, relative, self._params(None, database)
            for setting, arguments in entry.options.items():
                try:
                    command, cpus = program.search_command(arguments, entry.cores or 1)
                except ValueError as error:
                    raise self.space.invalid(self.planner.study, entry, f"setting {setting!r}: {error}") from error
                search = invocation(command=command, cpus=cpus, inputs=[self._content(None), *targets])
                yield setting, relative, self._params(search, database)

    def _of_command(self, entry: Search, files: Sequence[InputFile]) -> Iterator[tuple[str, str | None, RunParams]]:
        study, cores = self.planner.study, entry.cores or 1
        for setting, words in entry.commands.items():
            named = set(map(os.path.normpath, words))
            own = [file for file in files if file.labels["role"] != ARGUMENT or file.name in named]
            # A program counts by its content alone, so that its environment may be moved.
            contents = sorted({(file.name * (file.labels["role"] != PROGRAM), file.sha256) for file in own})
            command = Command(folder=study.file.parent, files=own, may_print_nothing=entry.complete)
            for relative in self.space.relatives_of(study, entry):
                search = Invocation(
                    program=COMMAND,
                    version="",
                    command=[word.replace("{cores}", str(cores)) for word in words],
                    cpus=cores,
                    inputs=[self._content(None), self._content(relative), digest(contents)],
                )
                yield setting, relative, self._params(search, None, command)

    def _params(
        self, search: Invocation | None, database: Invocation | None, command: Command | None = None
    ) -> RunParams:
        invocation = search or database
        record = invocation and kept.find(self.planner.store, invocation)
        attempt = record.attempt if record else self.fresh_attempt
        return RunParams(search=search, database=database, command=command, attempt=attempt)

    def _content(self, relative: str | None) -> str:
        if relative not in self.contents:
            shards, schema = self.space.select(self.planner, relative).shards, self.space.sequences.arrow_schema()
            proteins = self.planner.store.read(shards, schema, ["protein", self.space.content])
            self.contents[relative] = digest(proteins.to_pydict())
        return self.contents[relative]
