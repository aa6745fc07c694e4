# SPDX-License-Identifier: MIT
# Odd symbols and paths stay text everywhere, and no name leads out of the data directory.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

odd=$'=a "b", */ \e[31m\n\xff%-'
mkdir $'new\nline'
echo '__attribute__((constructor)) static void plain(void) {}' >"=sum*.c"
instrument gcc -fPIC -c "./=sum*.c" -o lib.o
objcopy --redefine-sym "plain==$odd" lib.o
gcc -shared lib.o -Wl,-soname,'../../escape*/x' -o $'new\nline/lib.so'
echo '#include <dlfcn.h>
int main(int argc, char **argv) { return !dlopen(argv[1], RTLD_NOW); }' >main.c
instrument gcc main.c -o 'my "prog"'
mkdir -p deep/er
HOTORDER_DIR=deep/er/data preload './my "prog"' $'./new\nline/lib.so'
export HOTORDER_DIR=deep/er/data

equal "$(find deep -name '*.ld' -printf '%h\n' | xargs)" 'deep/er/data deep/er/data'
equal "$(query '.[] | select(.module == "../../escape*/x") | .symbol')" "=${odd/$'\xff'/$'\xef\xbf\xbd'}"
for command in report 'report --format csv' info 'order --module ../* --format msvc'; do
	(set -f && eval "hotorder $command") >text
	if LC_ALL=C grep -q $'[\e\xff]' text; then fail "$command printed a raw byte"; fi
done
equal "$(wc -l <text) $(wc -l <$HOTORDER_DIR/calls.log)" '1 2'
hotorder report --format csv >table.csv
equal "$(wc -l <table.csv)" 3
contains table.csv "^\"'==a \"\"b\"\", .*,'=sum\*\.c,"
for script in "$HOTORDER_DIR"/*.ld "$HOTORDER_DIR"/..*.ld; do
	gcc main.c -o linked -T "$script"
done
