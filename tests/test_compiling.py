"""The compiled loops' cache, where nothing may be written. Root ignores permissions, so writing is made to fail."""

import subprocess
import sys

from tests.projects import write

READ_ONLY = """
import tempfile
def refuse(*arguments, **options): raise OSError(30, "Read-only file system")
tempfile.TemporaryFile = refuse
"""


def doubled(folder, before=""):
    code = f"{before}\nimport loops; print(loops.double(21))"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True, check=True)
    return done.stdout.strip(), "Compiling" in done.stderr


def test_a_read_only_install_runs_and_uses_the_loops_that_were_cached_in_it(tmp_path):
    source = ["from querycrux.base.compiling import kernel", "@kernel", "def double(x): return 2 * x"]
    write(tmp_path / "loops.py", *source)
    blocker = write(tmp_path / "__pycache__", "")
    assert doubled(tmp_path, READ_ONLY) == ("42", True)
    blocker.unlink()
    assert doubled(tmp_path) == ("42", True)
    assert doubled(tmp_path, READ_ONLY) == ("42", False)
