# SPDX-License-Identifier: MIT
"""Writes a random program, the script that compiles it, and its link command, from a seed."""
import random
import sys
from pathlib import Path

FILES = 5
FUNCTIONS = 12


def function(rng: random.Random, file: int, number: int, is_cxx: bool) -> str:
    attribute = rng.choice(["", "", "", ", hot", ", cold", ", weak", ", aligned(64)"])
    callee = f"f{file + 1}_{rng.randrange(FUNCTIONS)}(x + 1)" if file + 1 < FILES else "x"
    body = rng.choice([f"return {callee} + helper(x);", "return x * 91;", "return ++counter + x;"])
    if is_cxx and rng.random() < 0.4:
        body = f"try {{ return pick<{number % 3}>(x); }} catch (int e) {{ return e + {callee}; }}"
    return (f"__attribute__((noinline{attribute})) int f{file}_{number}(int x)\n"
            f'{{ __asm__ volatile(".fill 400, 1, 0x90"); {body} }}')


def source(rng: random.Random, file: int, is_cxx: bool) -> str:
    priority = rng.choice(["", f"({rng.randrange(101, 104)})"])
    lines = [
        "#include <stdio.h>",
        "template <int n> __attribute__((noinline)) int pick(int x)"
        " { if (x % 3 == n) throw x; return n; }\nextern \"C\" {" if is_cxx else "",
        *(f"int f{file + 1}_{number}(int);" for number in range(FUNCTIONS)),
        f"static __thread int counter = {file};",
        f"static __attribute__((noinline)) int helper(int x) {{ return x * {file + 3}; }}",
        f'static __attribute__((constructor{priority})) void begin(void) {{ puts("+{file}"); }}',
        f'static __attribute__((destructor)) void end(void) {{ puts("-{file}"); }}',
        f'static int entry __attribute__((used, retain, section("entries"))) = {file};',
        *(function(rng, file, number, is_cxx) for number in range(FUNCTIONS)),
        "}" if is_cxx else "",
    ]
    return "\n".join(lines) + "\n"


def main_source(rng: random.Random) -> str:
    names = [f"f{file}_{number}" for file in range(FILES) for number in range(FUNCTIONS)]
    rng.shuffle(names)
    return f"""#include <stdio.h>
int {", ".join(name + "(int)" for name in names)};
int (*volatile table[])(int) = {{ {", ".join(names)} }};
extern int __start_entries[], __stop_entries[];
int __attribute__((weak)) __real_f0_0(int);
int __wrap_f0_0(int x) {{ return __real_f0_0(x) + 1000; }}
int main(int argc, char **argv)
{{
    for (int *entry = __start_entries; entry < __stop_entries; entry++)
        printf("entry %d\\n", *entry);
    for (int i = 0; i < {len(names)}; i += argc > 1 ? 1 : 5)
        printf("%d %d\\n", table[i](i), table[i] == table[0]);
    return f0_0(1) == -1;
}}
"""


def link_options(rng: random.Random, linker: str, is_lto: bool) -> list[str]:
    options = ["-Wl,--gc-sections", "-Wl,--fatal-warnings", "-rdynamic", "-Wl,-z,now",
               "-Wl,--build-id", "-Wl,-Map,map", "-Wl,--dependency-file=rules"]
    if linker != "bfd":
        options.append("-Wl,--icf=" + rng.choice(["all", "safe"]))
    if not is_lto:
        options.append("-Wl,--wrap=f0_0")
    return [rng.choice(["-pie", "-no-pie"]), *(each for each in options if rng.random() < 0.4)]


def main(seed: int) -> None:
    rng = random.Random(seed)
    linker = ["bfd", "gold", "lld", "mold"][seed % 4]
    cc, cxx = rng.choice([("gcc", "g++"), ("clang", "clang++")])
    is_lto = linker in (["bfd", "gold"] if cc == "gcc" else ["lld"]) and rng.random() < 0.4
    flags = ["-O2", "-w", "-fPIE", "-ffunction-sections", *["-flto"] * is_lto,
             rng.choice(["-g", "-g0"]), rng.choice(["-fdata-sections", "-fno-data-sections"])]
    if cc == "clang" and rng.random() < 0.3:
        flags.append("-fno-unique-section-names")
    Path("main.c").write_text(main_source(rng))
    script = [f"{cc} {' '.join(flags)} -c main.c"]
    inputs = []
    for file in range(FILES):
        is_cxx = rng.random() < 0.4
        name = f"part{file}.{'cc' if is_cxx else 'c'}"
        Path(name).write_text(source(rng, file, is_cxx))
        script.append(f"{cxx if is_cxx else cc} {' '.join(flags)} -c {name}")
        if is_lto or rng.random() < 0.5:
            inputs.append([f"part{file}.o"])
        else:
            script.append(f"ar {rng.choice(['rc', 'rcT'])} libpart{file}.a part{file}.o")
            inputs.append(["-Wl,--whole-archive", f"-lpart{file}", "-Wl,--no-whole-archive"])
    rng.shuffle(inputs)
    words = [*flags, f"-fuse-ld={linker}", "-L.", *link_options(rng, linker, is_lto), "main.o",
             *(word for each in inputs for word in each)]
    if rng.random() < 0.3:
        Path("arguments").write_bytes("\r\n".join(words).encode())
        words = ["@arguments"]
    Path("compile").write_text("\n".join(script) + "\n")
    Path("link").write_text("\n".join([cxx, *words]) + "\n")


main(int(sys.argv[1]))
