# SPDX-License-Identifier: MIT
"""The pages that the script of a plain preload saves."""
from harness import Bench, count_pages, execute, program, sqlite_command


def run(bench: Bench) -> None:
    objects = sorted(program("sqlite", "release").glob("*.o"))
    execute(sqlite_command(program("sqlite", "hooks") / "sqlite3", "sqlite-train.sql"),
            bench.preload)

    bench.title("SQLite on sqlite-train.sql: code pages executed")
    for label, flags, target, baseline in (
            ("no order", [], None, "baseline: 201"),
            ("the script left by a plain preload", ["-Wl,-T,hotorder.data/sqlite3.ld"], 125,
             "gprof's order: 131")):
        execute(["gcc", *objects, "-o", "sqlite3", "-lm", *flags])
        pages, windows = count_pages(sqlite_command("./sqlite3", "sqlite-train.sql"))
        bench.show(label, pages, target, f"{windows} windows; {baseline}")
