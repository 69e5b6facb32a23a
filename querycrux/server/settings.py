"""What `querycrux serve` was told. Workers are processes of their own, and find it in their environment."""

import os
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from querycrux.search.client import Engine

_VARIABLE = "QUERYCRUX_SERVE"


class Settings(BaseModel):
    model: Path
    log: Path | None = None
    index: str | None = None  # the address of the index whose results the playground shows
    fields: dict[str, Any]
    engine: str | None = None

    def client(self) -> Engine | None:
        return Engine(self.index, self.fields, self.engine) if self.index else None

    def export(self) -> None:
        os.environ[_VARIABLE] = self.model_dump_json()

    @classmethod
    def inherited(cls) -> "Settings":
        return cls.model_validate_json(os.environ[_VARIABLE])
