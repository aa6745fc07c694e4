# SPDX-License-Identifier: MIT
"""`hotorder estimate` on stripped programs, against the peak memory that each change saves."""
import json
import shutil
from pathlib import Path

from harness import HERE, WORKLOADS, Bench, Command, execute, least, program


def really_saved(bench: Bench, binary: str, arguments: Command) -> float:
    execute([bench.tool, "measure", "--format", "json", "-o", "measured", "--runs", "5",
             "--baseline", "./stripped", "--", binary, *arguments])
    measured = json.loads(Path("measured").read_text())
    return float(measured["baseline"]["peak_kib"]["median"] - measured["peak_kib"]["median"])


def check(bench: Bench, name: str, link: Command, arguments: Command) -> None:
    bench.title(f"estimate on a stripped {name}: KiB by which it is off")
    execute([*link, "-o", "plain"])
    execute(["strip", "plain", "-o", "stripped"])
    estimating: Command = [bench.tool, "estimate", "--format", "json", "-o", "estimated", "--",
                           "./stripped", *arguments]
    times = least(2, {"plain": lambda: execute(["./stripped", *arguments]).wall,
                      "estimate": lambda: execute(estimating).wall})
    estimated = json.loads(Path("estimated").read_text())["modules"][0]["saving_kib"]
    execute([bench.tool, "record", "--no-rebuild", "--", "./plain", *arguments])
    execute([bench.tool, "link", "--strict", *link, "-o", "order"])
    execute([*link, "-Wl,-z,pack-relative-relocs", "-o", "relocations"])
    for change in ("order", "relocations"):
        saved = really_saved(bench, f"./{change}", arguments)
        bench.show(change, round(abs(estimated[change] - saved)), round(max(300, 0.15 * saved)),
                   f"{estimated[change]:,} estimated, {saved:,.0f} saved")
    bench.show("seconds more than the command", times["estimate"] - times["plain"], 5)


def run(bench: Bench) -> None:
    built = program("python", "release")
    for name in ("pybuilddir.txt", "build", "Modules"):
        Path(name).symlink_to(built / name)
    check(bench, "CPython", ["gcc", "-Xlinker", "-export-dynamic", built / "Programs/python.o",
                             "-Wl,--whole-archive", built / "libpython3.11.a",
                             "-Wl,--no-whole-archive", "-lm"], [WORKLOADS / "python-train.py"])
    if shutil.which("llvm-config-19") and shutil.which("clang++-19"):
        check(bench, "Clang", ["g++", f"@{program('compiler', 'release') / 'inputs'}"],
              ["-O2", "-w", "-D_GNU_SOURCE", HERE / "pagecount.c"])
    else:
        print("  Clang needs clang-19, libclang-19-dev, llvm-19-dev and libpolly-19-dev")
