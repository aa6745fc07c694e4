# SPDX-License-Identifier: MIT
"""Work that was not trained on: what the likely code saves there, and how true the forecast is."""
import json
import re
import shutil
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import mean

import bolt
from harness import (CACHE, HERE, WORKLOADS, Bench, Command, count_pages, execute, least, program,
                     remove, sqlite_command)

Work = Callable[[str], Command]

LIKELY = re.compile(r"    /\* Code that is likely.*?(?=    \*\(\.text\.unlikely )", re.DOTALL)
REDIS_COMMANDS = (
    "INFO ALL;CONFIG GET *;EVAL 'return 1' 0;XADD s * a 1;CLIENT LIST;EXPIRE mylist 100;SCAN 0",
    "ZRANGE myzset 0 -1 WITHSCORES;HGETALL myhash;SMEMBERS myset;DEL myset;APPEND k v;TTL k;KEYS *",
    "MULTI;SET a 1 EX 10;INCRBYFLOAT f 1.5;EXEC;PUBLISH c m;SETBIT b 7 1;PFADD h a b;DBSIZE",
    "SORT mylist ALPHA LIMIT 0 3;RENAME mylist l;LINSERT l BEFORE a b;SINTER a b;SLOWLOG GET")


def train(bench: Bench, name: str, works: Sequence[Work], output: str = "hotorder.data") -> None:
    remove(output)
    for work in works:
        execute([bench.tool, "record", "--no-rebuild", "--append", "-o", output, "--module", name,
                 "--", *work(f"./{name}")])


def link_both(bench: Bench, name: str, link: Command) -> None:
    """Links `likely`, and `only-ran` by the same script with the likely code cut out."""
    execute([bench.tool, "order", "--binary", name, "-o", "likely.ld"])
    script, cuts = LIKELY.subn("", Path("likely.ld").read_text())
    assert cuts == 1
    Path("only-ran.ld").write_text(script)
    for each in ("likely", "only-ran"):
        execute([*link, f"-Wl,-T,{each}.ld", "-o", each])


def needs(binary: str, works: Sequence[Work]) -> tuple[float, float]:
    counts = [count_pages(work(binary)) for work in works]
    return mean(pages for pages, _ in counts), mean(windows for _, windows in counts)


def compare(bench: Bench, name: str, link: Command, trained: Sequence[Work],
            others: Sequence[Work], target: float = 1) -> None:
    execute([*link, "-o", name])
    train(bench, name, trained)
    link_both(bench, name, link)
    plain, without, new = (needs(f"./{each}", others)[1] for each in (name, "only-ran", "likely"))
    bench.show(f"{name}: windows on other work", new / without, target,
               f"{new:.1f} against {without:.1f}; with no order: {plain:.1f}")
    without, new = (needs(f"./{each}", trained)[0] for each in ("only-ran", "likely"))
    bench.show("  pages on the training work", new / without, 1.01,
               f"{new:.1f} against {without:.1f}")


def with_arguments(*arguments: str | Path) -> Work:
    return lambda binary: [binary, *arguments]


def small_programs(bench: Bench) -> None:
    def objects(name: str) -> Command:
        return ["gcc", *sorted(program(name, "release").glob("*.o")), "-lm"]

    def serving(commands: str) -> Work:
        def work(binary: str) -> Command:
            clients.append(subprocess.Popen(["bash", WORKLOADS / "redis-clients.sh", redis / "src",
                                             *commands.split(";")], stdout=subprocess.DEVNULL))
            # The crash log would take SIGSEGV from the page counter.
            return [binary, "--port", "0", "--unixsocket", "socket", "--save", "",
                    "--crash-log-enabled", "no"]
        return work

    redis = program("redis", "release")
    clients: list[subprocess.Popen[bytes]] = []
    compare(bench, "sqlite3", objects("sqlite"),
            [lambda binary: sqlite_command(binary, "sqlite-train.sql")],
            [lambda binary: sqlite_command(binary, "sqlite-other.sql")])
    compare(bench, "lua", objects("lua"), [with_arguments("-e", "print(1)")],
            [with_arguments("-e", "print(('%5s'):format(os.date()), pcall(error, {}))")])
    compare(bench, "redis-server", ["gcc", f"@{redis / 'inputs'}"], [serving("PING")],
            [serving(commands) for commands in REDIS_COMMANDS], 0.85)
    assert not any(client.wait() for client in clients)


def forecast(bench: Bench, binary: str) -> float:
    execute([bench.tool, "verify", binary, "--format", "json"])
    return float(json.loads(Path("output").read_text())["predicted"]["unseen"]["windows"])


def python(bench: Bench) -> None:
    def works(name: str) -> list[Work]:
        return [with_arguments("-c", text) for text in json.loads((WORKLOADS / name).read_text())]

    built = program("python", "release")
    for name in ("pybuilddir.txt", "build", "Modules"):
        Path(name).symlink_to(built / name)
    others = works("python-others.json")
    compare(bench, "python", ["gcc", "-Xlinker", "-export-dynamic", built / "Programs/python.o",
                              "-Wl,--whole-archive", built / "libpython3.11.a",
                              "-Wl,--no-whole-archive", "-lm"],
            works("python-commands.json"), others)
    foretold, needed = forecast(bench, "likely"), needs("./likely", others)[1]
    bench.show("  the forecast differs by (%)", 100 * abs(foretold / needed - 1), 15,
               f"{foretold:.0f} windows, and {len(others)} other commands need {needed:.1f}")


def compiling(source: Path, *flags: str) -> Work:
    return with_arguments("-O2", "-w", *flags, source)


def show_peak(bench: Bench, label: str, binary: str, work: Work,
              at_most: int | None = None) -> None:
    execute([bench.tool, "measure", "--format", "json", "-o", "measured", "--runs", "5",
             "--baseline", "./compiler", "--", *work(binary)])
    measured = json.loads(Path("measured").read_text())
    peak, plain = (each["peak_kib"]["median"] / 1024 for each in (measured, measured["baseline"]))
    pages, windows = count_pages(work(binary))
    bench.show(label, windows, at_most,
               f"{pages:,} pages, peak memory {peak:.1f} MiB, from {plain:.1f}")


def ordering_time(bench: Bench) -> None:
    def seconds(data: str) -> float:
        return execute([bench.tool, "order", "-i", data, "--binary", "compiler", "-o", "order"]).cpu

    execute([bench.tool, "merge", "-o", "tenfold", *["hotorder.data"] * 10])
    times = least(3, {"once": lambda: seconds("hotorder.data"),
                      "tenfold": lambda: seconds("tenfold")})
    bench.show("ordering, with the forecast (s)", times["once"], 10)
    bench.show("  with ten times the runs, over that", times["tenfold"] / times["once"], 12)


def with_bolt(bench: Bench, link: Command, sources: Sequence[Path], tried: Work) -> None:
    def training(binary: str) -> Command:
        return ["bash", "-c", 'for each; do "$0" -O2 -w "$each"; done', binary, *sources]

    execute([*link, "-Wl,-q", "-o", "relocatable"])
    bolt.record("relocatable", training, ("-instrumentation-file-append-pid",))
    bolt.merge("relocatable")
    for label, options in (("functions only", bolt.FUNCTIONS), ("split functions", bolt.SPLIT)):
        bolt.optimise("relocatable", "bolted", options)
        show_peak(bench, f"BOLT, {label}", "./bolted", tried)


def clang(bench: Bench) -> None:
    link = ["g++", f"@{program('compiler', 'release') / 'inputs'}"]
    lua, tried = CACHE / "lua5.4/src", compiling(CACHE / "lua5.4/src/lvm.c")
    program("ninja", "release")  # for its source
    compare(bench, "compiler", link, [compiling(HERE / "pagecount.c", "-D_GNU_SOURCE")],
            [tried, compiling(CACHE / "redis/deps/hiredis/hiredis.c"),
             compiling(CACHE / "ninja-build/src/graph.cc"),
             compiling(CACHE / "ninja-build/src/util.cc")], 0.92)

    sources = sorted(path for path in lua.glob("*.c") if path.name != "lvm.c")
    bench.title(f"Clang, trained on Lua's other {len(sources)} files: windows on lvm.c")
    train(bench, "compiler", [compiling(source) for source in sources])
    link_both(bench, "compiler", link)
    pages, windows = count_pages(tried("./compiler"))
    bench.show("no order", windows, note=f"{pages:,} pages")
    show_peak(bench, "only the code that ran", "./only-ran", tried)
    show_peak(bench, "hotorder", "./likely", tried, 270)
    bench.show("  its forecast for the mean file", round(forecast(bench, "likely")))
    show_peak(bench, "  on lparser.c, which was trained on", "./likely",
              compiling(lua / "lparser.c"))
    ordering_time(bench)
    if bolt.TOOL:
        with_bolt(bench, link, sources, tried)
    else:
        print("  install bolt-19 and libbolt-19-dev to compare with BOLT")


def run(bench: Bench) -> None:
    bench.title("With the likely code, over the same order without it")
    small_programs(bench)
    python(bench)
    if shutil.which("llvm-config-19") and shutil.which("clang++-19"):
        clang(bench)
    else:
        print("  Clang needs clang-19, libclang-19-dev, llvm-19-dev and libpolly-19-dev")
