# SPDX-License-Identifier: MIT
# Enumeration and callbacks together miss nothing, while libraries and threads come and go.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

for number in 0 1 2; do
	echo "int number = $number; void api(void) {} __attribute__((destructor)) void last(void) {}" >lib.c
	instrument gcc -shared -fPIC lib.c -o lib$number.so
done
link_with_runtime gcc -finstrument-functions "$TOP_SRCDIR/tests/api/programs/catch-up.c" -o catch-up
timeout 100 ./catch-up
loads=$(query 'map(select(.name == "api").calls) | add')
[ "$loads" -gt 0 ]
equal "$(query 'map(select(.name == "last").calls) | add')" "$loads"
