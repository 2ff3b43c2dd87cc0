"""A progress bar for each step, on a terminal."""

import logging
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

        def report(step: str, done: int, total: int) -> None:
            if step not in shown:
                # The last few finished steps stay in view.
                for earlier in list(shown.values())[:-7]:
                    bars.update(earlier, visible=False)
                shown[step] = bars.add_task(step)
            bars.update(shown[step], completed=done, total=total)

        # Rich has replaced stderr with one that writes above the bars.
        handlers = [
            each for each in logging.getLogger("benchmark_assets").handlers if isinstance(each, logging.StreamHandler)
        ]
        streams = [handler.setStream(sys.stderr) or sys.stderr for handler in handlers]
        try:
            yield report
        finally:
            for handler, stream in zip(handlers, streams, strict=True):
                handler.setStream(stream)
