# SPDX-License-Identifier: MIT
# Options that do not go together are refused, and earlier data stays.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

plain_program
exits 0 hotorder record -- ./prog
contains err 'not instrumented.*--no-rebuild'
hotorder record --no-rebuild -- ./prog

# refused PATTERN ARGUMENT...
refused() {
	exits 125 hotorder record "${@:2}"
	contains err "$1"
	lacks out 'done'
}

for mode in --no-rebuild --blocks "--pid=$$"; do
	refused '--log cannot.*-finstrument-functions' "$mode" --log -- ./prog
	refused '--log cannot.*-finstrument-functions' --log=timed "$mode" -- ./prog
	HOTORDER_LOG=1 refused 'HOTORDER_LOG cannot.*-finstrument-functions' "$mode" -- ./prog
	refused '--paused cannot' "$mode" --paused -- ./prog
done
refused '--module needs --no-rebuild' --module prog -- ./prog
refused '--calls needs --no-rebuild' --calls -- ./prog
refused '--skip needs --no-rebuild' --skip work -- ./prog
refused '--traps needs --no-rebuild' --traps -- ./prog
for option in --traps --blocks --watch-syscalls; do
	refused "--calls cannot be used with $option" --no-rebuild --calls $option -- ./prog
done
refused '--duration needs' --duration 1 -- ./prog
for duration in 0 -1 soon nan 1s ''; do
	refused 'not a number of seconds' --no-rebuild --duration "$duration" -- ./prog
done
refused 'not both' -p $$ -- ./prog
refused 'not a whole number' -p me
refused 'there is no process' -p 2147483647
refused 'name the command' --no-rebuild
exits 127 hotorder record --no-rebuild -- ./absent
exits 126 hotorder record --no-rebuild -- ./prog.c
exits 1 hotorder order --format clang-blocks
contains err 'no blocks.*record --blocks'
equal "$(ran work)" work
