# SPDX-License-Identifier: MIT
# Entry and return stubs give exact counts, callers and release symbols, and keep floating point.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

need clang
cat >prog.c <<'END'
#include <stdarg.h>
#include <stdio.h>
#define KEEP __attribute__((noinline))
KEEP double half(double x) { return x / 2; }
KEEP long double third(long double x) { return x / 3; }
KEEP double sum(int count, ...)
{
	va_list more;
	double total = 0;
	va_start(more, count);
	while (count--)
		total += va_arg(more, double);
	va_end(more);
	return total;
}
static KEEP int cloned(int unused, int x) { return printf("%d\n", x) + 1; }
int main(int argc, char **argv)
{
	long double total = 0;
	for (int i = 0; i < 1000; i++)
		total += third(half(i)) + sum(2, 0.25, (double)i);
	return printf("%.12Lf\n", total) < cloned(1, argc);
}
END
cat >pairs.c <<'END'
#include <hotorder.h>
#include <stdlib.h>
static hotorder_id open_calls[16];
static void enter(void *c, hotorder_id id, void *d, void *f, void *a) { open_calls[hotorder_depth()] = id; }
static void leave(void *c, hotorder_id id, void *d, void *f, void *r) { if (open_calls[hotorder_depth()] != id) abort(); }
const struct hotorder_client hotorder_plugin = { sizeof(hotorder_plugin), HOTORDER_EVENT_ALL, .enter = enter, .leave = leave };
END

# exact [RECORD-OPTION...]
exact() {
	hotorder record "$@" -- ./prog | cmp - expected
	equal "$(counts | sed 's/cloned[^=]*/cloned/')" 'cloned=1 half=1000 main=1 sum=1000 third=1000'
	equal "$(field third 'callers[] | "\(.name) \(.calls)"')" 'main 1000'
}
gcc -O2 prog.c -o release
./release >expected
windows=(-fprofile -mfentry -mfentry-name=_penter -minstrument-return=call)

gcc -O2 -g -fprofile -mfentry prog.c -o prog
exact
equal "$(query '.[].symbol' --name 'cloned*')" "$(in_address_order release 'cloned.*')"
clang -O2 -g -Xclang -pg -mfentry prog.c -o prog
exact
link_with_runtime gcc "${windows[@]}" -fcf-protection prog.c -o prog
exact
link_with_runtime gcc -shared -fPIC pairs.c -o pairs.so
exact --plugin pairs.so

need_32_bits
gcc -m32 -O2 prog.c -o release
./release >expected
link_with_runtime gcc -m32 -fno-pie -no-pie "${windows[@]}" prog.c -o prog
exact
link_with_runtime gcc -m32 -shared -fPIC pairs.c -o pairs.so
exact --plugin pairs.so
