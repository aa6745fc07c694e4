# SPDX-License-Identifier: MIT
# The tree, the filters, and the times of report and the exports.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

need callgrind_annotate
echo 'void shared(void) {}' >lib.c
cat >prog.c <<'END'
#include <unistd.h>
void shared(void);
void a(void) { shared(); }
void b(void) {}
void nap(int n) { if (n) nap(n - 1); else usleep(50000); }
int main(void)
{
	for (int i = 0; i < 1000; i++) { a(); b(); b(); }
	nap(2);
	b();
}
END
instrument gcc -O0 -shared -fPIC lib.c -o libshared.so
instrument gcc -O0 prog.c -o prog -L. -lshared -Wl,-rpath,"$PWD"
hotorder record --log ./prog
equal "$(hotorder log --format tree)" 'main
  1,000 times:
    a
      shared
    b x2
  nap
    nap
      nap
  b'
dots() {
	nested "$@" | tr ' \n' '. '
}
equal "$(dots --depth 2 --tail 3)" '..b ..nap ..b '
equal "$(dots --under nap)" '..nap ....nap ......nap '
equal "$(dots --function 'n*' --function main)" 'main ..nap ....nap ......nap '
equal "$(hotorder log --module 'libshared*' --tail 1)" '    shared, id=3, call count = 1000'
equal "$(hotorder log --format tree --under a)" $'a x1,000\n  shared'
exits 1 hotorder log --min-duration 1ms
contains err log=timed
exits 1 hotorder report --sort self
equal "$(field main total_ns) $(hotorder report --format csv | head -1)" 'null name,symbol,module,file,line,calls,hits,first'
equal "$(hotorder export --format folded | xargs)" \
	'main 1 main;a 1000 main;a;shared 1000 main;b 2001 main;nap 1 main;nap;nap 1 main;nap;nap;nap 1'
hotorder export --format chrome | jq -e '[.traceEvents[] | select(.ph == "X")] | length == 4005'

start=$(date +%s%N)
hotorder record --log=timed ./prog
wall=$(($(date +%s%N) - start))
equal "$(dots --min-duration 49.5ms --under nap)" '..nap ....nap ......nap '
equal "$(dots --min-duration 1000s)" ''
exits 2 hotorder log --min-duration 5
hotorder log --format tree >tree.txt
contains tree.txt '^ *[0-9.]+ m?s        nap$'

# Recursion is counted once, self times add up, and every view agrees.
total=$(field main total_ns)
nap=$(field nap total_ns)
((49900000 < nap && nap < total && total < wall)) || fail "$nap, $total, $wall"
equal "$(field nap self_ns) $(query 'map(.self_ns) | add')" "$nap $total"
equal "$(query '.[0].name' --sort total) $(hotorder report | head -1 | xargs)" 'main CALLS HITS FIRST TOTAL SELF MODULE FUNCTION SOURCE'
equal "$(hotorder report --format csv --name nap | cut -d, -f9- | xargs)" "total_ns,self_ns $nap,$nap"
equal "$(hotorder export --format folded | awk '{ sum += $2 } END { printf "%d", sum }')" "$total"
hotorder export --format chrome -o trace.json
equal "$(jq '.traceEvents[] | select(.name == "main") | .dur * 1000 | round' trace.json)" "$total"
jq -e '[.traceEvents[] | select(.name == "nap")] | length == 3 and .[0].ts >= .[2].ts and .[0].dur <= .[2].dur' trace.json
hotorder export --format callgrind -o calls
callgrind_annotate --inclusive=yes --threshold=100 --show-percs=no --auto=no calls | tr -d , >annotated
contains annotated "^ *4005 +$total +prog.c:main "
contains annotated "^ *3 +$nap +prog.c:nap "

exits 0 hotorder log --function nothing
contains err 'no call passes'

# Each view says what it does about a run with no times.
hotorder record --append --log ./prog
for view in report 'log --min-duration 1ms' 'export --format '{chrome,folded,callgrind}; do
	# shellcheck disable=SC2086 # the words of a command
	exits 0 hotorder $view
	contains err 'times are missing from 1 run of the 2'
	equal "$(wc -l <err)" 1
done

hotorder record ./prog
for format in chrome folded; do
	exits 1 hotorder export --format $format
	contains err 'record --log'
done
