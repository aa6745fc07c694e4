# SPDX-License-Identifier: MIT
"""CPython: the pages that a fitted order saves, for one workload and for many."""
import json
import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path

from harness import WORKLOADS, Bench, Command, count_pages, execute, program


def link(*flags: str) -> None:
    """As CPython's Makefile does. The program finds its library from the files beside it."""
    release = program("python", "release")
    execute(["gcc", "-Xlinker", "-export-dynamic", "-o", "python", release / "Programs/python.o",
             "-Wl,--whole-archive", release / "libpython3.11.a", "-Wl,--no-whole-archive",
             "-ldl", "-lm", *flags])
    for name in ("pybuilddir.txt", "build", "Modules"):
        if not Path(name).is_symlink():
            Path(name).symlink_to(release / name)


def record(bench: Bench, workloads: Sequence[Command]) -> None:
    python = program("python", "hooks") / "python"
    shutil.rmtree("hotorder.data", ignore_errors=True)
    for arguments in workloads:
        execute([python, *arguments])  # warms the bytecode cache
        execute([bench.tool, "record", "--append", "--", python, *arguments])


def mean_pages(workloads: Sequence[Command]) -> tuple[float, float]:
    counts = [count_pages(["./python", *arguments]) for arguments in workloads]
    return (statistics.mean(float(pages) for pages, _ in counts),
            statistics.mean(float(windows) for _, windows in counts))


def fitted_pages(bench: Bench, strategy: str, workloads: Sequence[Command]) -> tuple[float, float]:
    execute([bench.tool, "order", "--binary", program("python", "release") / "python",
             "--strategy", strategy, "-o", "order.ld"])
    link("-Wl,-T,order.ld")
    return mean_pages(workloads)


def one_workload(bench: Bench) -> None:
    workloads: list[Command] = [[WORKLOADS / "python-train.py"]]
    record(bench, workloads)
    link()
    bench.title("CPython on python-train.py: code pages executed")
    pages, windows = mean_pages(workloads)
    bench.show("no order", int(pages), note=f"{windows:.0f} windows; baseline: 404")
    pages, windows = fitted_pages(bench, "working-set", workloads)
    bench.show("fitted", int(pages), 231, f"{windows:.0f} windows; recorded names alone: 259")


def many_workloads(bench: Bench, commands: Sequence[Command]) -> None:
    record(bench, commands)
    link()
    bench.title(f"CPython on {len(commands)} commands: mean code pages executed")
    pages, windows = mean_pages(commands)
    bench.show("no order", pages, note=f"{windows:.1f} windows; baseline: 375.6")
    startup, windows = fitted_pages(bench, "startup", commands)
    bench.show("startup", startup, note=f"{windows:.1f} windows; llvm-profdata order: 248.1")
    pages, windows = fitted_pages(bench, "working-set", commands)
    bench.show("working-set", pages, 213, f"{windows:.1f} windows")
    bench.show("working-set, as a percentage of startup", 100 * pages / startup, 98)


def unseen_workloads(bench: Bench, commands: Sequence[Command]) -> None:
    bench.title("CPython, trained on half of the commands and run on the others")
    for label, half in (("even", 0), ("odd", 1)):
        record(bench, commands[half::2])
        startup, _ = fitted_pages(bench, "startup", commands[1 - half::2])
        pages, _ = fitted_pages(bench, "working-set", commands[1 - half::2])
        bench.show(f"{label}: working-set, as a percentage of startup", 100 * pages / startup, 101,
                   f"{pages:.1f} and {startup:.1f} pages")


def run(bench: Bench) -> None:
    texts = json.loads((WORKLOADS / "python-commands.json").read_text())
    commands: list[Command] = [["-c", text] for text in texts]
    one_workload(bench)
    many_workloads(bench, commands)
    unseen_workloads(bench, commands)
