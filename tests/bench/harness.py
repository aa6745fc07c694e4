# SPDX-License-Identifier: MIT
"""What the parts of the benchmark share. Each part runs in an empty directory."""
import os
import shutil
import struct
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
WORKLOADS = HERE / "workloads"
CACHE = Path(os.environ.get("HOTORDER_BENCH_CACHE") or Path.home() / ".cache/hotorder-bench")
ENVIRONMENT = {name: value for name, value in os.environ.items()
               if not name.startswith(("HOTORDER_", "PYTHON"))} | {"PYTHONHASHSEED": "0"}

Command = Sequence[str | Path]


@dataclass
class Usage:
    """Of a command and the children that it waited for."""
    cpu: float
    wall: float


def execute(command: Command, variables: Mapping[str, str] | None = None) -> Usage:
    """Runs a command that must succeed. Its output is left in the file `output`."""
    with open("output", "wb") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, env=ENVIRONMENT | dict(variables or {}),
                                   stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise RuntimeError(f"{command} failed:\n{Path('output').read_text(errors='replace')}")
    return Usage(usage.ru_utime + usage.ru_stime, wall)


def peak_kib(command: Command, variables: Mapping[str, str] | None = None) -> int:
    """Through time(1): a child of ours would start with our own peak."""
    assignments = [f"{name}={value}" for name, value in (variables or {}).items()]
    execute(["time", "-f", "%M", "-o", "peak", "env", *assignments, *command])
    return int(Path("peak").read_text())


def least(rounds: int, measures: Mapping[str, Callable[[], float]]) -> dict[str, float]:
    """Takes the measures in turn, and keeps the least of each: noise only ever adds time."""
    samples = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: min(sample[name] for sample in samples) for name in measures}


def remove(*paths: str) -> None:
    for path in map(Path, paths):
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def disk_bytes(directory: str) -> int:
    return sum(path.stat().st_blocks * 512 for path in Path(directory).rglob("*"))


def program(name: str, variant: str) -> Path:
    """The directory of a real program's build, which is made if need be."""
    subprocess.run(["bash", HERE / "programs.sh", CACHE, name, variant], check=True)
    return CACHE / f"{name}-{variant}"


def sqlite_command(binary: str | Path, workload: str) -> Command:
    remove("new.db")
    return [binary, "-cmd", "pragma synchronous=off", "new.db", f".read '{WORKLOADS / workload}'"]


def count_pages(command: Command) -> tuple[int, int]:
    """The 4 KiB pages and 64 KiB windows of its own code that a program executes."""
    counter = Path("pagecount.so").resolve()
    if not counter.exists():
        execute(["gcc", "-O2", "-D_GNU_SOURCE", "-fPIC", "-shared", "-Wl,-z,now",
                 HERE / "pagecount.c", "-o", counter])
    execute(command, {"LD_PRELOAD": str(counter), "PAGECOUNT_OUT": "pages"})
    log = Path("pages").read_bytes()
    count, = struct.unpack_from("Q", log)
    return count, len({address >> 16 for address in struct.unpack_from(f"{count}Q", log, 8)})


class Bench:
    def __init__(self, build: Path) -> None:
        self.build = build
        self.tool = build / "tools/hotorder"
        self.preload = {"LD_PRELOAD": str(build / "libtrace/libhotorder.so.0")}
        self.met = 0
        self.missed = 0

    @staticmethod
    def title(text: str) -> None:
        print(f"\n{text}", flush=True)

    def show(self, label: str, value: float, at_most: float | None = None, note: str = "") -> None:
        """Prints a figure, and holds it against its target if it has one."""
        verdict = ""
        if at_most is not None:
            self.met += value <= at_most
            self.missed += value > at_most
            verdict = f"{'meets' if value <= at_most else 'MISSES'} {at_most:,g}"
        figure = f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
        print(f"  {label:<48}{figure:>10}  {verdict:<14}{note}".rstrip(), flush=True)
