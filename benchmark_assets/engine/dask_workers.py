"""The workers of a Dask cluster that shares this machine's files."""

import logging
import pickle
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from typing import Any

from distributed import Client, Future, KilledWorker

from benchmark_assets.engine.code_version import environment
from benchmark_assets.engine.workers import WorkerDiedError, Workers
from benchmark_assets.errors import BenchmarkError

SCHEDULER_TIMEOUT_S = 15
REMINDER_INTERVAL_S = 60
_CLOSE_TIMEOUT_S = 2

log = logging.getLogger(__name__)


class DaskWorkers(Workers):
    cores = 1
    is_local = False

    def __init__(self, client: Client, address: str) -> None:
        self.client, self.address = client, address
        self._next_reminder = 0.0

    def _submit(self, build: Callable[[Any], Any], job: Any) -> Future[Any]:
        # Dask sends a nested function whole, and the job stays bytes until the worker is known to understand it. So
        # the scheduler needs none of our code, and a worker with any other version of it can still answer.
        def build_if_alike(expected: Mapping[str, str], pickled: bytes) -> tuple[str, Mapping[str, str], bytes]:
            from distributed import get_worker

            try:
                from benchmark_assets.engine import code_version

                found = code_version.environment()
            except ImportError, AttributeError:
                found = {}
            if found != expected:
                return get_worker().address, found, b""
            function, argument = pickle.loads(pickled)
            return get_worker().address, found, pickle.dumps(function(argument))

        with self._plain_failures():
            return self.client.submit(build_if_alike, environment(), pickle.dumps((build, job)), pure=False)

    def _result(self, future: Future[Any]) -> Any:
        with self._plain_failures():
            worker, found, pickled = future.result()
        if found != environment():
            raise BenchmarkError(
                f"The Dask worker {worker} refused its job, because it could give other numbers: "
                f"{_differences(found)}. Install the same versions on the workers, and restart them. Nothing that it "
                "made was kept."
            )
        return pickle.loads(pickled)

    def _abandon(self, futures: Sequence[Future[Any]]) -> None:
        if self._is_connected():
            self.client.cancel(list(futures))

    def _watch(self) -> None:
        if not self._is_connected():
            raise self._lost()
        if time.monotonic() > self._next_reminder:
            self._next_reminder = time.monotonic() + REMINDER_INTERVAL_S
            with self._plain_failures():
                # A cluster's queue may take hours to start them, so this is no error.
                if not self.client.nthreads():
                    log.warning(
                        "The Dask scheduler at %s has no workers. Waiting for one: start it with `dask worker %s`, "
                        "or stop this run with Ctrl-C.",
                        self.address,
                        self.address,
                    )

    def _is_connected(self) -> bool:
        return bool(self.client.status == "running")

    @contextmanager
    def _plain_failures(self) -> Iterator[None]:
        try:
            yield
        except KilledWorker as error:
            raise WorkerDiedError from error
        except Exception as error:
            if isinstance(error, CancelledError) or not self._is_connected():
                raise self._lost() from error
            raise

    def _lost(self) -> BenchmarkError:
        return BenchmarkError(
            f"The Dask scheduler at {self.address} has gone away. Start it again, and then the run. The last published "
            "results are untouched, and finished shards will be reused."
        )


@contextmanager
def dask_workers(address: str) -> Iterator[Workers]:
    # Dask logs a traceback for each message that it cannot send. One error says it all.
    for name in ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=SCHEDULER_TIMEOUT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise BenchmarkError(f"No Dask scheduler answers at {address} ({error}). Check the address.") from error
    try:
        yield DaskWorkers(client, address)
    finally:
        with suppress(OSError):
            client.close(_CLOSE_TIMEOUT_S)


def _differences(found: Mapping[str, str]) -> str:
    if not found:
        return "it has an older benchmark-assets, or none"
    ours = environment()
    return "; ".join(
        f"its {name} is {found.get(name, 'missing')}, and this one is {ours.get(name, 'missing')}"
        for name in sorted({*found, *ours})
        if found.get(name) != ours.get(name)
    )
