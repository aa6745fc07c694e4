# SPDX-License-Identifier: MIT
"""What recording costs."""
import shutil
import statistics
from collections.abc import Callable, Mapping

from harness import (HERE, WORKLOADS, Bench, Command, execute, least, peak_kib, program, remove)

ROUNDS = 25


def cpu_of(command: Command, variables: Mapping[str, str] | None = None) -> Callable[[], float]:
    def measure() -> float:
        remove("hotorder.data", "uftrace.data")
        return execute(command, variables).cpu
    return measure


def lua(variant: str) -> Command:
    return [program("lua", variant) / "lua", WORKLOADS / "lua-calls.lua"]


def lua_cost(bench: Bench) -> None:
    hooks = lua("hooks")
    cpu = least(ROUNDS, {"empty": cpu_of(hooks),
                         "record": cpu_of([bench.tool, "record", "--", *hooks]),
                         "preload": cpu_of(hooks, bench.preload),
                         "gprof": cpu_of(lua("gprof"))})
    bench.title(f"Lua on lua-calls.lua: CPU time over glibc's empty hooks ({cpu['empty']:.2f} s)")
    bench.show("hotorder record, with finishing", cpu["record"] / cpu["empty"], 1.15)
    bench.show("plain preload, with finishing", cpu["preload"] / cpu["empty"], 1.5)
    bench.show("gprof", cpu["gprof"] / cpu["empty"], note="baseline: 0.96; sees no inlined calls")
    if shutil.which("uftrace"):
        uftrace = cpu_of(["uftrace", "record", "--no-libcall", *hooks])()
        remove("uftrace.data")
        bench.show("uftrace", uftrace / cpu["empty"], note="baseline: 14 to 19")
    else:
        print("  uftrace is not installed")


def fentry_cost(bench: Bench) -> None:
    fentry = lua("fentry")
    cpu = least(ROUNDS, {"empty": cpu_of(fentry),
                         "record": cpu_of([bench.tool, "record", "--", *fentry]),
                         "gprof": cpu_of(lua("gprof"))})
    bench.title(f"Lua with -mfentry: CPU time over glibc's empty stub ({cpu['empty']:.2f} s)")
    bench.show("hotorder record, with finishing", cpu["record"] / cpu["empty"], 1.3)
    bench.show("gprof", cpu["gprof"] / cpu["empty"])


def thread_cost(bench: Bench) -> None:
    execute(["gcc", "-O2", "-finstrument-functions", "-pthread", HERE / "load.c", "-o", "load"])
    cpu = least(ROUNDS, {str(threads): cpu_of(["./load", "busy", str(threads)], bench.preload)
                         for threads in (1, 2)})
    bench.title("Two busy threads in the same functions")
    bench.show("CPU time per call, over one thread's", cpu["2"] / 2 / cpu["1"], 1.2)


def python_cost(bench: Bench) -> None:
    python: Command = [program("python", "hooks") / "python", WORKLOADS / "python-train.py"]
    unfinished = bench.preload | {"HOTORDER_FINISH": "0"}

    def finishing() -> float:
        cpu_of(python, unfinished)()
        return execute([bench.tool, "finish"]).wall

    execute(python)  # warms the bytecode cache
    bench.title("CPython on python-train.py")
    bench.show("finishing, with no names cached (s)",
               statistics.median(finishing() for _ in range(5)), 1)
    bench.show("peak memory added by the runtime (MiB)",
               (peak_kib(python, unfinished) - peak_kib(python)) / 1024, 16)


def idle_cost(bench: Bench) -> None:
    added = [execute(["true"], bench.preload).wall - execute(["true"]).wall for _ in range(500)]
    bench.title("A process with no instrumented code")
    bench.show("time added by the preload (ms)", statistics.median(added) * 1000, 1)


def run(bench: Bench) -> None:
    lua_cost(bench)
    fentry_cost(bench)
    thread_cost(bench)
    python_cost(bench)
    idle_cost(bench)
