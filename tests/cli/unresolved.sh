# SPDX-License-Identifier: MIT
# A stripped, rebuilt, moved or damaged module gets a message, and resolves with --symbols.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

mkdir -p kept/deep
echo 'void api(void) {}' >lib.c
instrument gcc lib.c -shared -fPIC -o libapi.so
echo 'void api(void);
__attribute__((constructor)) static void call_api(void) { api(); }' >>caller.c

# recovers PATTERN COMMAND...: runs the program, then spoils it with the command.
recovers() {
	rm -rf hotorder.data
	simple_program caller.c "$PWD/libapi.so" "-Wl,--build-id=$id"
	cp prog kept/deep/renamed
	HOTORDER_FINISH=0 preload ./prog
	"${@:2}"
	exits 0 counts
	equal "$(cat out)" 'api=1'
	contains err "incomplete.*$1.*(build ID|code hash) [0-9a-f]{16}.*--symbols"
	[ ! -e hotorder.data/prog.ld ]
	exits 0 counts --symbols kept
	equal "$(cat out err)" 'api=1 call_api=1 main=1 work=3'
	equal "$(counts)" 'api=1 call_api=1 main=1 work=3'
	contains hotorder.data/prog.ld work
}
for id in sha1 none; do
	recovers 'was rebuilt' instrument gcc prog.c caller.c "$PWD/libapi.so" -Dwork=wrong \
		-Wl,--build-id=$id -o prog
	recovers 'No such file' rm prog
	recovers 'malformed ELF' truncate -s 3000 prog
	recovers 'not an ELF' cp prog.c prog
done
id=sha1
recovers 'is stripped' strip prog

simple_program -Wl,--build-id
objcopy --only-keep-debug prog prog.dbg
strip prog
HOTORDER_DIR=stripped exits 0 preload ./prog
equal "$(wc -l <err)" 1
contains err '^hotorder: .*prog is stripped'
cp -r stripped copied
rm prog
exits 1 hotorder report -i copied --symbols prog.c
equal "$(counts -i copied --symbols prog.dbg)" 'main=1 work=3'

# Names that were resolved once are kept, so a rebuild does no harm.
simple_program
hotorder record -- ./prog
HOTORDER_FINISH=0 preload ./prog
simple_program -Dwork=renamed
preload ./prog
equal "$(counts)" 'main=3 renamed=3 work=6'
