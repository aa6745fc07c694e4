# SPDX-License-Identifier: MIT
"""Exports, and the web page in Chromium, when the functions grow tenfold."""
import os
from functools import partial
from pathlib import Path

from harness import Bench, Command, execute, least
from part_scale import MOST_GROWTH, many_functions

SIZES = (10_000, 100_000)


def export(bench: Bench, form: str, size: int) -> float:
    binary = ["--binary", f"many{size}"] if form == "html" else []
    command: Command = [bench.tool, "export", "-i", f"data{size}", "--format", form, *binary,
                        "-o", f"{size}.{form}"]
    # Both samples last as long, so that neither is likelier to fall in a quiet moment.
    repeats = SIZES[-1] // size
    return sum(execute(command).cpu for _ in range(repeats)) / repeats


def load(size: int) -> float:
    command: Command = ["chromium", "--headless", "--disable-gpu", "--disable-quic",
                        "--no-first-run", "--disable-background-networking",
                        "--disable-component-update", "--disable-sync", "--user-data-dir=browser",
                        *(["--no-sandbox"] if os.geteuid() == 0 else []),
                        "--screenshot=page.png", Path(f"{size}.html").resolve().as_uri()]
    return execute(command).wall


def run(bench: Bench) -> None:
    for size in SIZES:
        execute([bench.tool, "record", "-o", f"data{size}", "--", *many_functions(size)])
    bench.title(f"From {SIZES[0]:,} to {SIZES[1]:,} functions: growth of `hotorder export`")
    for form in ("callgrind", "dot", "html"):
        small, large = least(3, {str(size): partial(export, bench, form, size)
                                 for size in SIZES}).values()
        bench.show(f"{form}: CPU time", large / small, MOST_GROWTH, f"to {large:.2f} s")
    small, large = least(3, {str(size): partial(load, size) for size in SIZES}).values()
    bench.show("starting Chromium and drawing the page", large / small, 3, f"to {large:.2f} s")
