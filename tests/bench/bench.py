# SPDX-License-Identifier: MIT
"""`make bench`: measures hotorder on real programs, and prints each figure beside its target.

    bench.py BUILD_DIRECTORY [PART...]

A part is a file part_NAME.py with a function run(bench). The programs are built once, in
$HOTORDER_BENCH_CACHE (default: ~/.cache/hotorder-bench).
"""
import importlib
import os
import sys
import tempfile
from pathlib import Path

from harness import HERE, Bench


def main() -> int:
    known = sorted(path.stem.removeprefix("part_") for path in HERE.glob("part_*.py"))
    parts = sys.argv[2:] or known
    if len(sys.argv) < 2 or not set(parts) <= set(known):
        print(f"usage: bench.py BUILD_DIRECTORY [{'|'.join(known)}]...", file=sys.stderr)
        return 2
    bench = Bench(Path(sys.argv[1]).resolve())
    for part in parts:
        with tempfile.TemporaryDirectory(prefix="hotorder-bench-") as scratch:
            os.chdir(scratch)
            importlib.import_module(f"part_{part}").run(bench)
            os.chdir("/")
    print(f"\n{bench.met} targets met, {bench.missed} missed")
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
