"""Which of the project's own source files a file imports."""

import ast
from pathlib import Path

ROOT = Path(__file__).parent.parent


def source_of(module):
    if not module.startswith("querycrux."):
        return None
    base = ROOT / module.replace("querycrux.stages", "stages").replace("querycrux.flows", "flows").replace(".", "/")
    return next((path for path in (base.with_suffix(".py"), base / "__init__.py") if path.is_file()), None)


def imported_by(file):
    found = set()
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and node.module:
            found |= {source_of(f"{node.module}.{name.name}") or source_of(node.module) for name in node.names}
    return found - {None}


def reached_from(file):
    reached, waiting = set(), {file}
    while waiting:
        reached |= waiting
        waiting = {found for source in waiting for found in imported_by(source)} - reached
    return reached
