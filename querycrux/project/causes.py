"""What a version was made from, so that a rollback can last until its cause has changed."""

from pathlib import Path
from typing import NamedTuple

from querycrux.readers.files import files_under
from querycrux.training.data.store import LIBRARY, digest
from querycrux.training.params import Params

Inputs = dict[str, str | int]  # a digest for each input. A log has its size, since growing doesn't mend it.
_LOGS = "data/logs/"
_NOT_LEARNED = ("data/test/", "data/judgements/")


def inputs_of(project: Path, params: Params) -> Inputs:
    inputs: Inputs = {"the release of querycrux": digest(LIBRARY)}
    for section, settings in params.model_dump(exclude={"gate", "releases", "schedule", "code"}).items():
        for name, value in settings.items() if isinstance(settings, dict) else [("", settings)]:
            inputs[f"the param {section}.{name}".rstrip(".")] = digest(value)
    for file in files_under(project / "data"):
        if not (name := file.relative_to(project).as_posix()).startswith(_NOT_LEARNED):
            inputs[name] = file.stat().st_size if name.startswith(_LOGS) else digest(file)
    return inputs


class Cause(NamedTuple):
    """The inputs that may have spoiled a version, each as it was then, or None if it was absent."""

    suspects: dict[str, str | int | None]
    is_known: bool  # if not, every input is a suspect

    @classmethod
    def between(cls, sound: Inputs | None, spoiled: Inputs) -> "Cause":
        """New logs arrive all the time, so they are blamed only where nothing else differs."""
        differing = [name for name in {**spoiled, **sound} if sound.get(name) != spoiled.get(name)] if sound else []
        blamed = [name for name in differing if not name.startswith(_LOGS)] or [n for n in differing if n in spoiled]
        return cls({name: spoiled.get(name) for name in blamed or spoiled}, bool(blamed))

    def remedy(self, now: Inputs) -> str:
        """What must change before another candidate is published. Empty once it has."""
        logs = {name: size for name, size in self.suspects.items() if isinstance(size, int)}
        if any(int(now.get(name, -1)) < size for name, size in logs.items()):
            return ""
        if not self.is_known:
            others = (name for name in {**self.suspects, **now} if not name.startswith(_LOGS))
            is_changed = any(now.get(name) != self.suspects.get(name) for name in others)
            return "" if is_changed else "change the data or the params that spoiled it"
        if logs:
            return f"delete or cut the log that spoiled it ({_some(list(logs))})"
        unchanged = [name for name, was in self.suspects.items() if now.get(name) == was]
        return f"change {_some(unchanged)}" if unchanged else ""


def _some(names: list[str], most: int = 5) -> str:
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")
