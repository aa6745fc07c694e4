# SPDX-License-Identifier: MIT
"""Time and memory to order a very large profile, in which almost no two functions run alike."""
import random
from pathlib import Path

from harness import Bench, Command, execute, peak_kib

FUNCTIONS = 200_000
RUNS = 100
SETS = 4
STRATEGIES = ("working-set", "startup", "callgraph", "hits", "calls")


def run_lines(number: int, chance: random.Random) -> list[str]:
    """A run uses a common core, whole features, and a scattering of other functions."""
    used = set(range(FUNCTIONS // 10)) | set(chance.sample(range(FUNCTIONS), FUNCTIONS // 5))
    for feature in chance.sample(range(0, FUNCTIONS, 500), 80):
        used.update(range(feature, feature + 500))
    order = sorted(used, key=lambda function: function + chance.randrange(2000))
    step = len(order) // SETS
    return [f"run {number + 1:016x} 1 {1000 + number} 1000 {SETS}",
            "order " + " ".join(map(str, order)),
            *(f"set {i} 1 {i * step}-{(i + 1) * step - 1}" for i in range(SETS))]


def write_profile(sizes: list[int], chance: random.Random) -> None:
    """Each function has three callers: one nearby, one anywhere, and one of a few hubs."""
    edges = {(caller, callee) for callee in range(1, FUNCTIONS) for caller in
             (max(callee - chance.randrange(1, 50), 0), chance.randrange(callee), callee % 16)}
    lines = ["hotorder profile 1", f"runs {RUNS}", "time 0 1000", "module executable large"]
    lines += [f"function {i} {chance.randrange(100, 10**6)} {chance.randrange(1, 100)} {i + 1} 0 0"
              f" {size} global - 0 f{i:06}" for i, size in enumerate(sizes)]
    lines += [f"call {a} {b} {int(chance.paretovariate(0.7)) % 10**6 + 1}"
              for a, b in sorted(edges)]
    for number in range(RUNS):
        lines += run_lines(number, chance)
    lines.append(f"end 1 {FUNCTIONS} {len(edges)} {RUNS} {RUNS * SETS}\n")
    Path("profile").write_text("\n".join(lines))


def write_binary(sizes: list[int]) -> None:
    Path("large.s").write_text(
        '.section .note.GNU-stack,""\n.text\n' + "".join(
            f".globl f{i:06}\n.type f{i:06},@function\nf{i:06}: .fill {size},1,0x90\n"
            f".size f{i:06},{size}\n" for i, size in enumerate(sizes)))
    execute(["gcc", "-shared", "large.s", "-o", "large"])


def run(bench: Bench) -> None:
    chance = random.Random(1)
    sizes = [chance.randrange(16, 400) for _ in range(FUNCTIONS)]
    write_profile(sizes, chance)
    write_binary(sizes)
    bench.title(f"Ordering {FUNCTIONS:,} functions with {RUNS} runs")
    for strategy in STRATEGIES:
        for label, options in ((strategy, ""), (f"{strategy}, fitted", "--binary large")):
            command: Command = [bench.tool, "order", "-i", "profile", "--strategy", strategy,
                                "-o", "/dev/null", *options.split()]
            bench.show(f"{label} (s)", execute(command).wall, 10)
            bench.show(f"{label} (MiB)", peak_kib(command) >> 10, 1024)
