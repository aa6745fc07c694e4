# SPDX-License-Identifier: MIT
"""Clang 19, with 57 MB of code, recorded with no rebuild, against BOLT. BOLT takes minutes."""
import json
import shutil
from pathlib import Path

import bolt
from harness import CACHE, HERE, Bench, Command, count_pages, execute, program


def link(output: str, *flags: str) -> None:
    execute(["g++", f"@{program('compiler', 'release') / 'inputs'}", "-o", output, *flags])


def training(binary: str) -> Command:
    return [binary, "-O2", "-w", "-D_GNU_SOURCE", HERE / "pagecount.c"]


def show(bench: Bench, label: str, binary: str, targets: tuple[int, int] | None = None) -> bytes:
    """Returns the object file that it made."""
    other, _ = count_pages([binary, "-O2", "-w", CACHE / "lua5.4/src/lvm.c"])
    pages, windows = count_pages(training(binary))
    bench.show(f"{label}: pages", pages, targets and targets[0], f"{other:,} on Lua's lvm.c")
    bench.show("  windows", windows, targets and targets[1])
    return Path("output").read_bytes()


def show_start(bench: Bench, binary: str) -> None:
    execute([bench.tool, "measure", "--format", "json", "-o", "measured", "--runs", "15",
             "--baseline", "./compiler", "--", *training(binary)])
    measured = json.loads(Path("measured").read_text())
    for label, key, scale in (("peak memory (MiB)", "peak_kib", 1024),
                              ("cold start (ms)", "cold_ms", 1), ("warm start (ms)", "warm_ms", 1)):
        if measured[key] and measured["baseline"][key]:
            bench.show(f"  {label}", round(measured[key]["median"] / scale),
                       note=f"with no order: {measured['baseline'][key]['median'] / scale:.0f}")
        else:
            print(f"    {label} cannot be measured here")


def with_bolt(bench: Bench) -> None:
    link("relocatable", "-Wl,-q")
    recording = bolt.record("relocatable", training)
    for label, options in (("BOLT, functions only", bolt.FUNCTIONS),
                           ("BOLT, split functions", bolt.SPLIT)):
        seconds = recording + bolt.optimise("relocatable", "bolted", options)
        show(bench, label, "./bolted")
        show_start(bench, "./bolted")
        bench.show("  recording and rewriting (s)", seconds)


def run(bench: Bench) -> None:
    bench.title("compiler.cc on pagecount.c, with no rebuild: code executed")
    if not shutil.which("llvm-config-19") or not shutil.which("clang++-19"):
        print("  it needs clang-19, libclang-19-dev, llvm-19-dev and libpolly-19-dev")
        return
    program("lua", "release")  # for its source
    link("compiler")
    expected = show(bench, "no order", "./compiler")
    seconds = execute([bench.tool, "record", "--no-rebuild", "--", *training("./compiler")]).wall
    seconds += execute([bench.tool, "order", "--binary", "compiler", "-o", "order.ld"]).wall
    link("ordered", "-Wl,-T,order.ld")
    made = show(bench, "hotorder", "./ordered", (2680, 180))
    show_start(bench, "./ordered")
    bench.show("  recording and ordering (s)", seconds, 10)
    bench.show("  outputs that changed", int(made != expected), 0)
    if bolt.TOOL:
        with_bolt(bench)
    else:
        print("  bolt-19 is not installed")
