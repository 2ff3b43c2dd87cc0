"""A progress bar for each asset, on a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from benchmark_assets.engine.materialize import Progress, no_progress


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield no_progress
        return
    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description:24}"), progress.BarColumn(), progress.MofNCompleteColumn()
    with progress.Progress(
        *columns, progress.TimeElapsedColumn(), console=Console(stderr=True), transient=True
    ) as bars:
        shown: dict[str, progress.TaskID] = {}

        def report(asset: str, done: int, total: int) -> None:
            if asset not in shown:
                # The last few finished assets stay in view.
                for earlier in list(shown.values())[:-7]:
                    bars.update(earlier, visible=False)
                shown[asset] = bars.add_task(asset)
            bars.update(shown[asset], completed=done, total=total)

        yield report
