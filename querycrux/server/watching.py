"""The served model, which follows its folder through publishes and rollbacks."""

import logging
from pathlib import Path

from querycrux.base.errors import QuerycruxError
from querycrux.model import MANIFEST, load

logger = logging.getLogger("uvicorn.error")


class ServedModel:
    def __init__(self, folder: Path) -> None:
        self._folder, self.problem = folder, ""
        self._stamp = self._look()
        self.model = load(folder)
        self.model.parse("warm up 100元以内")  # so that no request pays for loading the compiled loops

    def refresh(self) -> None:
        """Requests keep the model that they began with, so a swap drops none."""
        stamp = self._look()
        if stamp == self._stamp:
            return
        self._stamp = stamp
        try:
            model = load(self._folder)
            model.parse("warm up")
        except QuerycruxError as error:
            self.problem = str(error)
            logger.error("%s. Still serving %s.", error, self.model.version)
        else:
            self.model, self.problem = model, ""
            logger.info("Now serving %s.", model.version)

    def _look(self) -> object:
        try:
            folder = self._folder.resolve()
            return (
                folder,
                (folder / MANIFEST).stat().st_mtime_ns,
                sorted(f.stat().st_size for f in folder.glob("*.npz")),
            )
        except OSError:
            return None
