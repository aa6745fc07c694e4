# SPDX-License-Identifier: MIT
"""What a whole call log costs to record, to keep and to print."""
import json
import shutil
import subprocess
import time
from pathlib import Path

from harness import (ENVIRONMENT, HERE, Bench, Command, disk_bytes, execute, least, peak_kib,
                     program, remove, sqlite_command)
from part_cost import cpu_of, lua

ROUNDS = 15
MOST_PLAIN_TIME = 1.6
# Times add two reads of the counter to each call, and machines differ widely in what a read costs.
MOST_TIME_OF_READS = 1.15
MOST_BYTES = {"--log": 0.5, "--log=timed": 2}
LEAST_LINES_PER_SECOND = 5e6


def counted_calls(bench: Bench) -> int:
    execute([bench.tool, "report", "--format", "json"])
    return sum(row["calls"] or 0 for row in json.loads(Path("output").read_text())["functions"])


def count_lines(command: Command, counter: Command = ("wc", "-l")) -> int:
    with subprocess.Popen(command, env=ENVIRONMENT, stdout=subprocess.PIPE) as process:
        lines = int(subprocess.check_output(counter, stdin=process.stdout))
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return lines


def recording_cost(bench: Bench) -> None:
    hooks = lua("hooks")
    commands: dict[str, Command] = {option: [bench.tool, "record", option, "--", *hooks]
                                    for option in MOST_BYTES}
    cpu_of([bench.tool, "record", "--", *hooks])()
    calls = counted_calls(bench)
    execute(["gcc", "-O2", HERE / "reads.c", "-o", "reads"])
    cpu = least(ROUNDS, {"empty": cpu_of(hooks),
                         "reads": cpu_of(["./reads", str(2 * calls)]),
                         "preload": cpu_of(hooks, bench.preload | {"HOTORDER_LOG": "1"})}
                | {option: cpu_of(command) for option, command in commands.items()})
    most_time = {"--log": MOST_PLAIN_TIME,
                 "--log=timed": (cpu["--log"] + MOST_TIME_OF_READS * cpu["reads"]) / cpu["empty"]}
    bench.title(f"Lua's whole log: CPU time over glibc's empty hooks ({cpu['empty']:.2f} s)")
    for option, command in commands.items():
        bench.show(f"record {option}, with finishing", cpu[option] / cpu["empty"],
                   most_time[option])
        cpu_of(command)()
        remove("hotorder.data/calls.log")
        bench.show("  bytes a call", disk_bytes("hotorder.data") / counted_calls(bench),
                   MOST_BYTES[option])
    bench.show("two reads of the counter a call, alone", cpu["reads"] / cpu["empty"],
               note=f"{cpu['reads'] / (2 * calls) * 1e9:.1f} ns a read")
    bench.show("HOTORDER_LOG=1, plain preload, with finishing", cpu["preload"] / cpu["empty"])
    if not shutil.which("uftrace"):
        print("  uftrace is not installed")
        return
    uftrace = cpu_of(["uftrace", "record", "--no-libcall", *hooks])()
    bench.show("uftrace", uftrace / cpu["empty"], note="baseline: 14 to 19")
    bench.show("  bytes a call", disk_bytes("uftrace.data") / calls)


def printing(bench: Bench) -> None:
    cpu_of([bench.tool, "record", "--log", "--", *lua("hooks")])()
    start = time.perf_counter()
    lines = count_lines([bench.tool, "log"])
    seconds = time.perf_counter() - start
    bench.title("Printing that log into a pipe")
    bench.show("nanoseconds a line", seconds / lines * 1e9, 1e9 / LEAST_LINES_PER_SECOND,
               f"{lines / seconds / 1e6:.1f} million lines a second")
    bench.show("peak memory (MiB)",
               peak_kib(["sh", "-c", 'exec "$0" log >/dev/null', bench.tool]) / 1024)
    bench.show("--tail 100 (s)", execute([bench.tool, "log", "--tail", "100"]).wall)


def agreement(bench: Bench) -> None:
    remove("hotorder.data")
    execute([bench.tool, "record", "--log=timed", "--",
             *sqlite_command(program("sqlite", "hooks") / "sqlite3", "sqlite-train.sql")])
    calls = counted_calls(bench)
    spans = count_lines([bench.tool, "export", "--format", "chrome"], ["grep", "-c", '"ph":"X"'])
    bench.title(f"SQLite on sqlite-train.sql: difference from its {calls:,} counted calls")
    bench.show("lines of the log", abs(count_lines([bench.tool, "log"]) - calls), 0)
    bench.show("spans of the chrome export", abs(spans - calls), 0)


def run(bench: Bench) -> None:
    recording_cost(bench)
    printing(bench)
    agreement(bench)
