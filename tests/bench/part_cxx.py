# SPDX-License-Identifier: MIT
"""C++ programs: a fitted order, against one of exactly the release functions that ran."""
import struct
import subprocess
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from harness import CACHE, HERE, Bench, Command, count_pages, execute, program

TARGET = 1.1


def functions_that_ran(command: Command) -> list[list[str]]:
    """The symbols of each, by first call."""
    symbols = defaultdict(list)
    listing = subprocess.check_output(["nm", "--defined-only", command[0]], text=True)
    for line in listing.splitlines():
        address, kind, name = line.split(" ", 2)
        if kind in "tTW" and name != "data_start":
            symbols[int(address, 16)].append(name)
    Path("ranks").write_bytes(b"".join(struct.pack("QQ", at, 0) for at in sorted(symbols)))
    execute(["gcc", "-O2", "-D_GNU_SOURCE", "-fPIC", "-shared", "-Wl,-z,now",
             HERE / "firstcalls.c", "-o", "firstcalls.so"])
    execute(command, {"LD_PRELOAD": str(Path("firstcalls.so").resolve()), "FIRSTCALLS": "ranks"})
    ranks = sorted((rank, at) for at, rank in struct.iter_unpack("QQ", Path("ranks").read_bytes()))
    return [symbols[at] for rank, at in ranks if rank]


def write_exact_script(command: Command, path: str) -> None:
    everything = set(subprocess.check_output(["nm", "-j", command[0]], text=True).splitlines())
    lines = []
    for name in (name for names in functions_that_ran(command) for name in names):
        prefixes = ["", "hot.", "startup.", "exit."]
        if name + ".cold" not in everything:
            prefixes.append("unlikely.")
        if name.endswith(".cold"):
            name, prefixes = name.removesuffix(".cold"), ["unlikely."]
        lines += [f'*(".text.{prefix}{name}")' for prefix in prefixes]
    Path(path).write_text("SECTIONS { .text : { *crt1.o(.text) *crtbegin*.o(.text)\n"
                          + "\n".join(lines) + "\n*(.text .text.*) } } INSERT AFTER .fini;\n")


def compare(bench: Bench, name: str, command: Callable[[str | Path], Command]) -> None:
    objects = sorted(program(name, "release").rglob("*.o"))

    def pages_with(*flags: str) -> tuple[int, int]:
        execute(["g++", *objects, "-o", name, *flags])
        return count_pages(command(f"./{name}"))

    execute([bench.tool, "record", "--", *command(program(name, "hooks") / name)])
    plain = pages_with()
    write_exact_script(command(f"./{name}"), "exact.ld")
    execute([bench.tool, "order", "--binary", name, "-o", "fitted.ld"])
    exact = pages_with("-Wl,-T,exact.ld")
    unfitted = pages_with(f"-Wl,-T,hotorder.data/{name}.ld")
    fitted = pages_with("-Wl,-T,fitted.ld")

    bench.title(f"{name}: code pages executed")
    for label, (pages, windows) in (("no order", plain), ("not fitted", unfitted),
                                    ("fitted", fitted), ("exactly the functions that ran", exact)):
        bench.show(label, pages, note=f"{windows} windows")
    bench.show("fitted, over exact", fitted[0] / exact[0], TARGET)


def run(bench: Bench) -> None:
    Path("build.ninja").write_text(
        "flags = -O2\nrule copy\n  command = cp $in $out # $flags\n  description = COPY $out\n"
        + "".join(f"build out/{i}: copy build.ninja\n" for i in range(20))
        + "build all: phony " + " ".join(f"out/{i}" for i in range(20)) + "\ndefault all\n")
    compare(bench, "ninja", lambda binary: [binary, "-n", "-j1"])
    compare(bench, "jsonnet", lambda binary: [binary, CACHE / "jsonnet/examples/functions.jsonnet"])
