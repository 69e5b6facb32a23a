"""The served model, which follows its folder through publishes and rollbacks."""

import logging
import time
from pathlib import Path

from querycrux.model import Model, load, locate
from querycrux.server.memory import give_back, set_aside_libraries
from querycrux.steps.override import OVERRIDES, FindOverrides

RETRY_SECONDS = 10  # a failed load is tried again as soon as a file changes, and after this long in any case
WARM_UP = "red sokcs under $20 黑色丝袜 100元以内"  # a query that every step has work in
logger = logging.getLogger("uvicorn.error")


class ServedModel:
    def __init__(self, folder: Path) -> None:
        self._folder, self._failure, self._tried = folder, "", 0.0
        self._stamp, self._has_garbage = self._look(), True
        warmed(folder)  # so that all the libraries are loaded, and no model is set aside with them
        set_aside_libraries()
        self.model = warmed(folder)

    @property
    def problems(self) -> list[str]:
        """Why a newer model is not served, and why a line of the overrides is not in force. Either may be empty."""
        return [self._failure, self.model.step(FindOverrides).problem]

    def refresh(self) -> None:
        """Requests keep the model that they began with, so a swap drops none."""
        if self._has_garbage:  # only now, when the requests that held the last model have ended
            give_back()
            self._has_garbage = False
        self.model.step(FindOverrides).refresh()
        stamp = self._look()
        if stamp == self._stamp and not (self._failure and time.monotonic() > self._tried + RETRY_SECONDS):
            return
        self._stamp, self._tried, self._has_garbage = stamp, time.monotonic(), True
        try:
            self.model, self._failure = warmed(self._folder), ""
            logger.info("Now serving %s.", self.model.version)
        except Exception as error:  # whatever is wrong with the new model, the old one goes on
            if (failure := str(error) or repr(error)) != self._failure:
                logger.error("%s. Still serving %s.", failure, self.model.version)
            self._failure = failure

    def _look(self) -> object:
        try:
            folder = locate(self._folder)
            files = {file.name: file.stat() for file in folder.iterdir() if OVERRIDES not in file.name}
        except OSError:
            return None
        return folder, {name: (status.st_mtime_ns, status.st_size) for name, status in files.items()}


def warmed(folder: Path) -> Model:
    """A model that has parsed a query, so that no request pays for loading the compiled loops."""
    model = load(folder)
    model.parse(WARM_UP)
    return model
