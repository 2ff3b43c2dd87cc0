"""The steps that one study needs, and how they depend on each other."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter

from benchmark_assets.engine.code_version import code_version
from benchmark_assets.engine.sql import ancestors, models
from benchmark_assets.engine.step import Step
from benchmark_assets.store.records import digest
from benchmark_assets.study.model import Study


class Graph:
    def __init__(self, study: Study, steps: Sequence[Step]) -> None:
        self.study = study
        self.study_version = digest(study)
        self.schemas = {step.name: step.schema for step in steps}
        self.steps = {step.name: step for step in steps if step.is_needed(study)}

    def __iter__(self) -> Iterator[Step]:
        """Each step after those that it depends on."""
        return (self.steps[name] for name in TopologicalSorter(self._dependencies).static_order())

    def dependencies(self, step: Step) -> list[str]:
        return self._dependencies[step.name]

    def upstream_of(self, asset: str) -> list[Step]:
        """All that an asset is made from, directly or not."""
        needed = set(self._dependencies[asset])
        for step in reversed(list(self)):
            if step.name in needed:
                needed.update(self.dependencies(step))
        return [step for step in self if step.name in needed]

    @cached_property
    def _dependencies(self) -> dict[str, list[str]]:
        found = {
            name: {*self._sql_of(step), *(schema.table_name() for schema in step.reads)} & self.steps.keys() - {name}
            for name, step in self.steps.items()
        }
        tables = {name for name, step in self.steps.items() if not (step.gathers or step.publishes)}
        # The last tables stand for all the others, which keeps the drawn graph legible.
        last = tables.difference(*(found[name] for name in tables))
        return {name: sorted(found[name] | last if step.gathers else found[name]) for name, step in self.steps.items()}

    @cached_property
    def code_versions(self) -> dict[str, str]:
        return {
            name: code_version(
                step.build.__module__,
                (models()[model].sql for model in self._sql_of(step) if self._is_own_model(step, model)),
            )
            for name, step in self.steps.items()
        }

    def _sql_of(self, step: Step) -> list[str]:
        """The step's models and checks, and every table or model that they read."""
        own = [*step.models, *(check.name for check in step.checks if check.is_blocking)]
        return [name for model in own for name in [model, *ancestors(model, self.schemas)]]

    def _is_own_model(self, step: Step, name: str) -> bool:
        return name in models() and (name == step.name or name not in self.schemas)
