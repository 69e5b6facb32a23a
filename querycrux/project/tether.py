"""Running a Python module so that neither it nor its children can outlive us, even if we are killed outright.

The child runs this file, which watches a pipe that only we hold. It imports nothing of querycrux, to start quickly.
"""

import os
import runpy
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def tethered(module: str, *arguments: str, grace: float = 0, **options: Any) -> Iterator[subprocess.Popen]:
    """Like `python -m`, with Popen's options. On leaving, the child has `grace` seconds to stop by itself."""
    command = [sys.executable, "-P", __file__, module, *arguments]
    with subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0, **options) as child:
        try:
            yield child
        finally:
            try:
                if grace and child.poll() is None:
                    child.terminate()
                    with suppress(subprocess.TimeoutExpired):
                        child.wait(grace)
            finally:
                _kill_family(child.pid)


def stop_on_sigterm() -> None:
    """Makes a service manager's stop as clean as Ctrl-C."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _kill_family(leader: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(leader)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):  # macOS refuses where only the dead are left
            os.killpg(leader, signal.SIGKILL)


def _run_until_parent_ends() -> None:
    def watch() -> None:
        os.read(pipe, 1)
        _kill_family(os.getpid())

    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if sys.platform != "win32":
        signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # a group of its own may still write to the terminal
    threading.Thread(target=watch, daemon=True).start()
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)


if __name__ == "__main__":
    _run_until_parent_ends()
