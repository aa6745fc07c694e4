# SPDX-License-Identifier: MIT
"""What recording with no rebuild costs, in wall time, with preparing and finishing included."""
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import part_large
import part_python
from harness import CACHE, WORKLOADS, Bench, Command, disk_bytes, execute, least, program, remove


def wall(command: Command) -> float:
    remove("hotorder.data", "uftrace.data")
    return execute(command).wall


def recorded(bench: Bench, command: Command, *options: str) -> Command:
    return [bench.tool, "record", "--no-rebuild", *options, "--", *command]


def compare(bench: Bench, label: str, command: Command, rounds: int,
            targets: dict[str, float | None]) -> None:
    """The targets are by an option of record, or by the empty string for none."""
    def measure(option: str) -> float:
        return wall(recorded(bench, command, *option.split()))

    times = least(rounds, {"alone": lambda: wall(command)} |
                  {option: partial(measure, option) for option in targets})
    for option, target in targets.items():
        bench.show(f"{label} {option}", times[option] / times["alone"], target,
                   f"of {times['alone']:.2f} s")


def repeated(times: int, words: str) -> Command:
    return ["sh", "-ec", f"for _ in $(seq {times}); do {words}; done"]


def lua(bench: Bench) -> None:
    binary = program("lua", "release") / "lua"
    calls: Command = [binary, WORKLOADS / "lua-calls.lua"]
    compare(bench, "Lua on lua-calls.lua", calls, 30, {"": 1.3, "--calls": 2, "--traps": None})
    if shutil.which("uftrace"):
        traced: Command = ["uftrace", "record", "--no-libcall", "-P", ".", *calls]
        times = least(2, {"alone": lambda: wall(calls), "uftrace": lambda: wall(traced)})
        bench.show("  under uftrace -P .", times["uftrace"] / times["alone"])
        remove("uftrace.data")
    else:
        print("  uftrace is not installed")


def python(bench: Bench) -> None:
    part_python.link()
    execute(["./python", WORKLOADS / "python-train.py"])  # warms the bytecode cache
    compare(bench, "100 starts of CPython", repeated(100, "./python -c pass"), 7,
            {"": 1.6, "--traps": None})
    compare(bench, "CPython in a long loop",
            ["./python", "-c", "for i in range(2000): sorted(str(j * i) for j in range(10000))"],
            5, {"": 1.05})

    many = {count: recorded(bench, repeated(count, "./python -S -c pass")) for count in (100, 1000)}
    seconds, disk = {}, {}
    for count, command in many.items():
        seconds[count] = min(wall(command) for _ in range(3))
        disk[count] = disk_bytes("hotorder.data")
    bench.show("1,000 processes over 100: time", seconds[1000] / seconds[100], 11)
    bench.show("  disk", disk[1000] / disk[100], 11)


def clang(bench: Bench) -> None:
    if not shutil.which("llvm-config-19") or not shutil.which("clang++-19"):
        print("  Clang needs clang-19, libclang-19-dev, llvm-19-dev and libpolly-19-dev")
        return
    part_large.link("compiler")
    sources = sorted((CACHE / "lua5.4/src").glob("*.c"))
    compare(bench, f"Clang over Lua's {len(sources)} sources",
            ["sh", "-ec", 'for each; do ./compiler -O2 -w "$each" >object; done', "sh", *sources],
            3, {"": 1.5})


@contextmanager
def running(command: Command) -> Iterator["subprocess.Popen[bytes]"]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()


def redis(bench: Bench) -> None:
    built = program("redis", "release") / "src"

    def load(depth: int) -> float:
        return execute([built / "redis-benchmark", "-s", "socket", "-q", "-P", str(depth),
                        "-n", str(25000 * depth + 50000),
                        "-t", "set,get,incr,lpush,lpop,hset"]).wall

    def attached(server: int, depth: int) -> float:
        with running([bench.tool, "record", "-p", str(server)]) as recorder:
            if not recorder.stderr or b"attached" not in recorder.stderr.readline():
                raise RuntimeError("cannot attach to Redis")
            return load(depth)

    with running([built / "redis-server", "--port", "0", "--unixsocket", "socket",
                  "--save", ""]) as server:
        while not Path("socket").exists() and server.poll() is None:
            time.sleep(0.01)
        for label, depth, target in (("Redis under -p: throughput lost (%)", 1, 10),
                                     ("  with 16 requests in a pipeline", 16, None)):
            times = least(7, {"alone": partial(load, depth),
                              "-p": partial(attached, server.pid, depth)})
            bench.show(label, 100 - 100 * times["alone"] / times["-p"], target)


def run(bench: Bench) -> None:
    bench.title("Wall time under record --no-rebuild, over the plain run's")
    lua(bench)
    python(bench)
    clang(bench)
    redis(bench)
