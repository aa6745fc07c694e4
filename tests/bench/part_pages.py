# SPDX-License-Identifier: MIT
"""SQLite: the pages that each linker saves, and what verify and measure make of them."""
import json
import re
import shutil
import subprocess
from pathlib import Path

from harness import Bench, count_pages, execute, program, sqlite_command

TRAINING = "sqlite-train.sql"
LINKERS = (("bfd", "ld", "-T", 121), ("gold", "gold", "--section-ordering-file", 123),
           ("lld", "lld", "--symbol-ordering-file", 123))


def link(*flags: str) -> None:
    execute(["gcc", *sorted(program("sqlite", "release").glob("*.o")), "-o", "sqlite3", "-lm",
             *flags])


def pages_on(workload: str) -> tuple[int, int]:
    return count_pages(sqlite_command("./sqlite3", workload))


def fit(bench: Bench, order_format: str) -> tuple[int, int]:
    """Writes the file `order`, and returns the pages predicted before and after."""
    execute([bench.tool, "order", "--binary", "sqlite3", "--format", order_format, "-o", "order"])
    (before, after), = re.findall(r"Predicted: (\d+) pages.* before, (\d+) pages",
                                  Path("output").read_text())
    return int(before), int(after)


def check(bench: Bench, pages: int, predicted: int, ordered: bool) -> None:
    execute([bench.tool, "measure", "--format", "json", "-o", "measured", "--",
             *sqlite_command("./sqlite3", TRAINING)])
    measured = json.loads(Path("measured").read_text())["modules"][0]
    status = subprocess.run([bench.tool, "verify", "sqlite3"], capture_output=True).returncode
    bench.show("  measure differs from that by", abs(measured["pages"] - pages), 0,
               f"{measured['rss_kib']:,} KiB resident")
    bench.show("  the prediction differs by (%)", 100 * abs(predicted / pages - 1), 5,
               f"{predicted} pages")
    bench.show("  wrong verdicts of verify", int(status != (0 if ordered else 1)), 0,
               f"it exits {status}")


def with_linker(bench: Bench, linker: str, order_format: str, option: str, target: int) -> None:
    bench.title(f"SQLite on {TRAINING}, linked by ld.{linker}: code pages executed")
    link(f"-fuse-ld={linker}")
    before, after = fit(bench, order_format)
    pages, windows = pages_on(TRAINING)
    bench.show("no order", pages, note=f"{windows} windows; baseline with GNU ld: 201")
    check(bench, pages, before, False)
    link(f"-fuse-ld={linker}", f"-Wl,{option},order", "-Wl,--fatal-warnings")
    pages, windows = pages_on(TRAINING)
    bench.show("fitted", pages, target,
               f"{windows} windows; gprof: 131, clang's temporal profile: 136, BOLT: 115")
    check(bench, pages, after, True)


def other_workload(bench: Bench) -> None:
    bench.title("SQLite on sqlite-other.sql: code pages executed")
    link()
    bench.show("no order", pages_on("sqlite-other.sql")[0], note="baseline: 211")
    for label, note in ((f"trained on {TRAINING} alone", "gprof and BOLT: 186"),
                        ("trained on both", "")):
        fit(bench, "ld")
        link("-Wl,-T,order")
        bench.show(label, pages_on("sqlite-other.sql")[0], note=note)
        execute(sqlite_command(program("sqlite", "hooks") / "sqlite3", "sqlite-other.sql"),
                bench.preload)


def run(bench: Bench) -> None:
    execute(sqlite_command(program("sqlite", "hooks") / "sqlite3", TRAINING), bench.preload)
    bench.title(f"SQLite on {TRAINING}, not fitted: code pages executed")
    link("-Wl,-T,hotorder.data/sqlite3.ld")
    pages, windows = pages_on(TRAINING)
    bench.show("the script left by a plain preload", pages, 125,
               f"{windows} windows; gprof's order: 131")
    for linker, order_format, option, target in LINKERS:
        if shutil.which(f"ld.{linker}"):
            with_linker(bench, linker, order_format, option, target)
        else:
            print(f"\nld.{linker} is not installed")
    other_workload(bench)
