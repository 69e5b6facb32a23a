"""Work that is cut into shards, and run on this machine's cores or on a Dask cluster, with the same results."""

import multiprocessing
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from itertools import chain, islice
from typing import TypeVar

import numba

from querycrux.base.errors import QuerycruxError

SCHEDULER = "QUERYCRUX_SCHEDULER"  # not a param, since where a stage runs changes nothing that it writes
FEW_SHARDS = 4  # these are done here in less time than other processes take to start
MOST_PROCESSES = 8  # one process reads the input, and can feed no more

Shard = TypeVar("Shard")
Done = TypeVar("Done")


class Workers(ExitStack):
    """Shards and results travel as values, so the workers need no folder in common."""

    def __init__(self) -> None:
        super().__init__()
        self._address, self._count = os.environ.get(SCHEDULER), min(numba.config.NUMBA_NUM_THREADS, MOST_PROCESSES)
        self._executor: Executor | None = None

    def map(self, function: Callable[[Shard], Done], shards: Iterable[Shard]) -> Iterator[Done]:
        """Results in order. Only a few shards are in memory at a time."""
        rest = iter(shards)
        first = list(islice(rest, FEW_SHARDS + 1))
        if not first or (not self._address and (self._count == 1 or len(first) <= FEW_SHARDS)):
            yield from map(function, chain(first, rest))
            return
        self._executor = self._executor or (self._cluster(self._address) if self._address else self._processes())
        running: deque[Future[Done]] = deque()
        for shard in chain(first, rest):
            running.append(self._executor.submit(function, shard))
            if len(running) > 2 * self._count:
                yield running.popleft().result()
        yield from (future.result() for future in running)

    def _processes(self) -> Executor:
        pool = ProcessPoolExecutor(self._count, multiprocessing.get_context("spawn"), _end_with_parent)
        self.callback(pool.shutdown, cancel_futures=True)
        return pool

    def _cluster(self, address: str) -> Executor:
        try:
            from distributed import Client

            client = self.enter_context(Client(address))
            client.wait_for_workers(1, timeout=60)
        except (ImportError, OSError, ValueError) as error:
            raise QuerycruxError(
                f"the Dask cluster at {address} cannot be used ({error}): install querycrux with its [train] extra, "
                f"start a scheduler and a worker there, or go without --scheduler and {SCHEDULER}"
            ) from error
        self._count = sum(client.nthreads().values())
        return client.get_executor(pure=False)


def _end_with_parent() -> None:
    """A pool's processes would otherwise wait for ever after a killed run."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
