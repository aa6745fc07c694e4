# SPDX-License-Identifier: MIT
"""`hotorder link`: the pages that it gives SQLite with each linker, and its cost on Clang."""
import shutil
import subprocess

from harness import HERE, Bench, Command, count_pages, execute, least, program, sqlite_command


def verify(bench: Bench, binary: str, expected: int) -> None:
    status = subprocess.run([bench.tool, "verify", binary], capture_output=True).returncode
    bench.show("  wrong verdicts of verify", int(status != expected), 0)


def on_sqlite(bench: Bench, linker: str) -> None:
    link: Command = ["gcc", f"-fuse-ld={linker}", "-o", "sqlite3",
                     *sorted(program("sqlite", "release").glob("*.o")), "-lm"]
    execute(link)
    before, _ = count_pages(sqlite_command("./sqlite3", "sqlite-train.sql"))
    execute([bench.tool, "record", "--no-rebuild", "--",
             *sqlite_command("./sqlite3", "sqlite-train.sql")])
    execute([bench.tool, "link", "--strict", *link])
    pages, windows = count_pages(sqlite_command("./sqlite3", "sqlite-train.sql"))
    bench.show(f"ld.{linker}", pages, 121, f"{windows} windows; with no order: {before}")
    verify(bench, "sqlite3", 0)


def on_clang(bench: Bench, linker: str) -> None:
    link = ["g++", f"-fuse-ld={linker}", f"@{program('compiler', 'release') / 'inputs'}",
            "-o", "compiler"]
    if linker == "mold":
        link.append("-Wl,--no-fork")  # or its time is not its parent's
    execute(link)
    execute([bench.tool, "record", "--no-rebuild", "--",
             "./compiler", "-O2", "-w", "-D_GNU_SOURCE", HERE / "pagecount.c"])
    times = least(5 if linker == "lld" else 2,
                  {"plain": lambda: execute(link).cpu,
                   "ordered": lambda: execute([bench.tool, "link", "--strict", *link]).cpu})
    bench.show(f"ld.{linker}", times["ordered"] / times["plain"], 3.5 if linker == "lld" else None,
               f"{times['ordered']:.1f} s against {times['plain']:.1f} s")
    verify(bench, "compiler", 0)


def run(bench: Bench) -> None:
    linkers = [name for name in ("bfd", "gold", "lld", "mold") if shutil.which(f"ld.{name}")]
    bench.title("SQLite, recorded with no rebuild and linked by `hotorder link`: pages executed")
    for linker in linkers:
        on_sqlite(bench, linker)
    bench.title("Linking Clang in order, check included: CPU time over the plain link's")
    if not shutil.which("llvm-config-19") or not shutil.which("clang++-19"):
        print("  it needs clang-19, libclang-19-dev, llvm-19-dev and libpolly-19-dev")
        return
    for linker in linkers:
        on_clang(bench, linker)
