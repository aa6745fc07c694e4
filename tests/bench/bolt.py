# SPDX-License-Identifier: MIT
"""BOLT, as the peer of the modes with traps. It needs Debian's bolt-19 and libbolt-19-dev."""
import os
import shutil
from collections.abc import Callable
from pathlib import Path

from harness import Command, execute

TOOL = shutil.which("llvm-bolt-19")
FUNCTIONS = ("-reorder-functions=cdsort",)
SPLIT = (*FUNCTIONS, "-reorder-blocks=ext-tsp", "-split-functions", "-split-all-cold", "-split-eh")


def record(binary: str, command: Callable[[str], Command], options: tuple[str, ...] = ()) -> float:
    """Profiles a binary that was linked with -Wl,-q, and returns the seconds that it took."""
    assert TOOL
    # It looks for its library beside the directory that it was run from.
    tool = Path(TOOL).resolve()
    profile = os.path.abspath(f"{binary}.fdata")
    seconds = execute([tool, binary, "-instrument", f"-instrumentation-file={profile}",
                       *options, "-o", "instrumented"]).wall
    seconds += execute(command("./instrumented")).wall
    os.remove("instrumented")
    return seconds


def optimise(binary: str, output: str, options: tuple[str, ...]) -> float:
    assert TOOL
    return execute([TOOL, binary, f"-data={binary}.fdata", *options, "-o", output]).wall


def merge(binary: str) -> None:
    """Joins the profiles that -instrumentation-file-append-pid leaves."""
    assert TOOL
    parts = sorted(Path().glob(f"{binary}.fdata.*"))
    execute([Path(TOOL).resolve().with_name("merge-fdata"), *parts, "-o", f"{binary}.fdata"])
    for part in parts:
        part.unlink()
