"""The steps that one study needs, and how their assets depend on each other."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from typing import Any

from benchmark_assets.engine.code_version import code_version
from benchmark_assets.engine.sql import ancestors, models
from benchmark_assets.engine.step import Asset, Makes, Step
from benchmark_assets.store.records import digest
from benchmark_assets.study.model import Study


class Graph:
    def __init__(self, study: Study, steps: Sequence[Step[Any]]) -> None:
        self.study = study
        self.study_version = digest(study)
        self.schemas = {asset.name: asset.table for step in steps for asset in step.assets}
        # By the name of each asset that they make.
        self.steps = {asset.name: step for step in steps if step.is_needed(study) for asset in step.assets}
        self.assets = {asset.name: asset for step in self.steps.values() for asset in step.assets}
        self._dependencies = self._find_dependencies()

    def __iter__(self) -> Iterator[Step[Any]]:
        """Each step after those that it depends on."""
        order = {step.name: [self.steps[name].name for name in self.inputs(step)] for step in self.steps.values()}
        return (self.steps[name] for name in TopologicalSorter(order).static_order())

    def dependencies(self, asset: str) -> list[str]:
        return self._dependencies[asset]

    def inputs(self, step: Step[Any]) -> list[str]:
        """The other steps' assets that a step's assets depend on."""
        own = {asset.name for asset in step.assets}
        return sorted({name for asset in own for name in self._dependencies[asset]} - own)

    def upstream_of(self, asset: str) -> list[Asset]:
        """All that an asset is made from, directly or not, each after what it is made from itself."""
        ordered = [each for step in self for each in step.assets]
        needed = set(self._dependencies[asset])
        for each in reversed(ordered):
            if each.name in needed:
                needed.update(self._dependencies[each.name])
        return [each for each in ordered if each.name in needed]

    def _find_dependencies(self) -> dict[str, list[str]]:
        found = {
            name: {*self._sql_of(asset), *(table.table_name() for table in asset.reads)} & self.assets.keys() - {name}
            for name, asset in self.assets.items()
        }
        tables = {name for name, step in self.steps.items() if step.makes is Makes.TABLES}
        # The last tables stand for all the others, which keeps the drawn graph legible.
        last = tables.difference(*(found[name] for name in tables))
        return {
            name: sorted(found[name] | last if step.makes is Makes.FILES else found[name])
            for name, step in self.steps.items()
        }

    @cached_property
    def code_versions(self) -> dict[str, str]:
        """By asset. Those of one step are equal."""
        versions = {
            step.name: code_version(
                step.build.__module__, [asset.table.__module__ for asset in step.assets], self._own_sql(step)
            )
            for step in self
        }
        return {name: versions[step.name] for name, step in self.steps.items()}

    def _sql_of(self, asset: Asset) -> list[str]:
        """The asset's models and checks, and every table or model that they read."""
        own = [*asset.models, *(check.name for check in asset.checks if check.is_blocking)]
        return [name for model in own for name in [model, *ancestors(model, self.schemas)]]

    def _own_sql(self, step: Step[Any]) -> list[str]:
        return [
            models()[name].sql
            for asset in step.assets
            for name in self._sql_of(asset)
            if name in models() and (name == asset.name or name not in self.schemas)
        ]
