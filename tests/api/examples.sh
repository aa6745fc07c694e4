# SPDX-License-Identifier: MIT
# The example plugin and interpreter, and what a bad plugin gets.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need g++
simple_program
# shellcheck disable=SC2046 # as the example says
gcc -Wall -Wextra -Werror -shared -fPIC $(hotorder config --cflags) "$TOP_SRCDIR/examples/plugin.c" -o plugin.so
# shellcheck disable=SC2016 # for the inner shell
exits 0 hotorder record --plugin plugin.so -- sh -c 'cd /; "$OLDPWD/prog"'
equal "$(head -n 3 err)" $'main (prog)\n  work (prog)\n4 calls'
HOTORDER_PLUGIN=plugin.so exits 0 preload sh -c 'ls >/dev/null; ./prog'
equal "$(cat err)" $'main (prog)\n  work (prog)\n4 calls'

exits 125 hotorder record --plugin prog.c -- ./prog
contains err 'plugin: prog.c is not an ELF file'
gcc -shared -fPIC prog.c -o other.so
for plugin in other.so missing.so; do
	HOTORDER_PLUGIN=$plugin exits 0 preload sh -c 'ls >/dev/null; ./prog'
	equal "$(cat out) $(wc -l <err)" 'done 1'
	contains err "^hotorder: the plugin is not used: .*$plugin"
done

for compiler in gcc g++; do
	rm -r hotorder.data
	link_with_runtime $compiler -Wall -Wextra -Werror "$TOP_SRCDIR/examples/interpreter.c" -o interpreter
	equal "$(./interpreter)" 28
	equal "$(counts)" 'dozen=2 four=7 start=1 unused=0'
	equal "$(query '.[] | select(.calls == 0) | "\(.module) \(.hits) \(.first)"')" 'toy 0 null'
	equal "$(ls hotorder.data)" $'calls.log\nprofile\nraw'
done
equal "$(hotorder order --format msvc --strategy startup | xargs)" 'start ; 1 1 dozen ; 1 2 four ; 1 7'
