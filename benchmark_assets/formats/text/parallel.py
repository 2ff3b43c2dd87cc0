"""Parsing a file's blocks on several cores. Arrow releases Python's lock while it parses."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

# The thread that reads the blocks and takes their rows cannot keep more than this many busy.
MAX_THREADS = 3


def parse_ahead[Block, Rows](parse: Callable[[Block], Rows], blocks: Iterable[Block], threads: int) -> Iterator[Rows]:
    """Like `map`, and in the same order, but with a few blocks under way at once."""
    if (threads := min(threads, MAX_THREADS)) < 2:
        yield from map(parse, blocks)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Rows]] = deque()
        for block in blocks:
            pending.append(pool.submit(parse, block))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
