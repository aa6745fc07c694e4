# SPDX-License-Identifier: MIT
"""Time, memory and disk space, when the job grows tenfold."""
from pathlib import Path

from harness import HERE, Bench, Command, disk_bytes, execute, least, peak_kib, remove

# Ten times, and a fifth for the caches that the larger job no longer fits.
MOST_GROWTH = 12


def many_functions(count: int) -> Command:
    """In assembly, since a compiler would take minutes. main calls each function once."""
    def function(name: str, body: str) -> str:
        return (f".type {name},@function\n{name}: push %rbx; lea {name}(%rip),%rdi;"
                f" mov 8(%rsp),%rsi; call __cyg_profile_func_enter@PLT\n{body}"
                f"pop %rbx; xor %eax,%eax; ret\n.size {name},.-{name}\n")

    names = [f"function_{i}" for i in range(count)]
    Path("many.s").write_text(
        '.section .note.GNU-stack,""\n.text\n.globl main\n'
        + function("main", "".join(f"call {name}\n" for name in names))
        + "".join(function(name, "") for name in names))
    execute(["gcc", "many.s", "-o", f"many{count}"])
    return [f"./many{count}"]


def compare(bench: Bench, title: str, small: Command, large: Command) -> None:
    def recorded(command: Command) -> Command:
        remove("hotorder.data")
        return [bench.tool, "record", "--interval", "1" if "intervals" in command else "1000",
                "--", *command]

    def raw_bytes(command: Command) -> int:
        remove("hotorder.data")
        execute(command, bench.preload | {"HOTORDER_FINISH": "0", "HOTORDER_INTERVAL": "1"})
        return disk_bytes("hotorder.data")

    # Both samples last as long, so that neither is likelier to fall in a quiet moment.
    cpu = least(2, {"small": lambda: sum(execute(recorded(small)).cpu for _ in range(10)) / 10,
                    "large": lambda: execute(recorded(large)).cpu})
    memory = [peak_kib(recorded(command)) for command in (small, large)]
    bench.title(f"From {title}: growth under `hotorder record`")
    bench.show("CPU time", cpu["large"] / cpu["small"], MOST_GROWTH, f"to {cpu['large']:.2f} s")
    bench.show("peak memory", memory[1] / memory[0], MOST_GROWTH, f"to {memory[1] / 1024:.1f} MiB")
    if "execs" not in large:  # those have a record each, which is folded in as the job runs
        disk = [raw_bytes(command) for command in (small, large)]
        bench.show("the raw record", disk[1] / disk[0], MOST_GROWTH, f"to {disk[1] >> 10:,} KiB")


def run(bench: Bench) -> None:
    compare(bench, "20,000 to 200,000 functions", many_functions(20_000), many_functions(200_000))
    execute(["gcc", "-O2", "-g", "-finstrument-functions", "-pthread", HERE / "load.c",
             "-o", "load"])
    for kind, count, noun in (("threads", 100, "threads at once"),
                              ("short-threads", 1000, "short-lived threads"),
                              ("forks", 1000, "short-lived forks"),
                              ("execs", 1000, "short-lived programs"),
                              ("intervals", 1000, "intervals")):
        compare(bench, f"{count:,} to {count * 10:,} {noun}",
                ["./load", kind, str(count)], ["./load", kind, str(count * 10)])
