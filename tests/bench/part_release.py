# SPDX-License-Identifier: MIT
"""Recording with no rebuild, by function and by block: the pages that it saves."""
import shutil
from pathlib import Path

import bolt
import part_pages
import part_python
from harness import CACHE, WORKLOADS, Bench, Command, count_pages, execute, program, sqlite_command

TRAINING = "sqlite-train.sql"
OTHER = "sqlite-other.sql"


def training(binary: str) -> Command:
    return sqlite_command(binary, TRAINING)


def show_sqlite(bench: Bench, label: str, binary: str, at_most: int | None = None) -> None:
    pages, windows = count_pages(training(binary))
    other, _ = count_pages(sqlite_command(binary, OTHER))
    bench.show(label, pages, at_most, f"{windows} windows; {other} pages on {OTHER}")


def sqlite_functions(bench: Bench) -> None:
    bench.title(f"SQLite on {TRAINING}, with no rebuild: code pages executed")
    part_pages.link()
    show_sqlite(bench, "no order", "./sqlite3")
    execute([bench.tool, "record", "--no-rebuild", "--", *training("./sqlite3")])
    execute([bench.tool, "order", "--binary", "sqlite3", "-o", "order.ld"])
    part_pages.link("-Wl,-T,hotorder.data/sqlite3.ld")
    show_sqlite(bench, "the script that record leaves", "./sqlite3")
    part_pages.link("-Wl,-T,order.ld")
    show_sqlite(bench, "fitted", "./sqlite3", 118)
    if not bolt.TOOL:
        print("  bolt-19 is not installed")
        return
    part_pages.link("-Wl,-q")
    bolt.record("sqlite3", training)
    for label, options in (("BOLT, functions only", bolt.FUNCTIONS),
                           ("BOLT, split functions", bolt.SPLIT)):
        bolt.optimise("sqlite3", "bolted", options)
        show_sqlite(bench, label, "./bolted")


def outputs(binary: str) -> list[bytes]:
    results = []
    for workload in (TRAINING, OTHER):
        execute(sqlite_command(binary, workload))
        results.append(Path("output").read_bytes())
    return results


def sqlite_blocks(bench: Bench) -> None:
    bench.title(f"SQLite on {TRAINING}, by blocks, with clang 19 and lld: code pages executed")
    if not shutil.which("clang-19") or not shutil.which("ld.lld-19"):
        print("  clang-19 or lld-19 is not installed")
        return
    link = ["clang-19", "-fuse-ld=lld", "-lm", "-o"]
    execute([*link, "sqlite3", *sorted(program("sqlite", "blocks").glob("*.o"))])
    show_sqlite(bench, "no order", "./sqlite3")
    execute([bench.tool, "record", "--blocks", "--", *training("./sqlite3")])
    for name in ("clang-blocks", "lld"):
        execute([bench.tool, "order", "--binary", "sqlite3", "--format", name, "-o", name])
    execute([*link, "split", "-O2", "-g", "-ffunction-sections",
             "-fbasic-block-sections=list=clang-blocks", "-Wl,--symbol-ordering-file,lld",
             *(f"-DSQLITE_ENABLE_{name}" for name in ("FTS4", "FTS5", "RTREE", "MATH_FUNCTIONS")),
             CACHE / "sqlite3/shell.c", CACHE / "sqlite3/sqlite3.c"])
    show_sqlite(bench, "split and ordered", "./split", 52)
    bench.show("workloads whose output changed",
               sum(a != b for a, b in zip(outputs("./sqlite3"), outputs("./split"))), 0)


def python(bench: Bench) -> None:
    def command(binary: str) -> Command:
        return [binary, WORKLOADS / "python-train.py"]

    def show(label: str, binary: str, at_most: int | None = None) -> None:
        pages, windows = count_pages(command(binary))
        bench.show(label, pages, at_most, f"{windows} windows")

    bench.title("CPython on python-train.py, with no rebuild: code pages executed")
    part_python.link()
    execute(command("./python"))  # warms the bytecode cache
    show("no order", "./python")
    execute([bench.tool, "record", "--no-rebuild", "--", *command("./python")])
    execute([bench.tool, "order", "--binary", "python", "-o", "order.ld"])
    part_python.link("-Wl,-T,order.ld")
    show("fitted", "./python", 228)
    if bolt.TOOL:
        # Its table of computed gotos would be left pointing at the old code.
        skip = ("-skip-funcs=_PyEval_EvalFrameDefault.*,sre_ucs._match.*",)
        part_python.link("-Wl,-q")
        bolt.record("python", command, skip)
        bolt.optimise("python", "bolted", bolt.FUNCTIONS + skip)
        show("BOLT, functions only", "./bolted")


def run(bench: Bench) -> None:
    sqlite_functions(bench)
    sqlite_blocks(bench)
    python(bench)
