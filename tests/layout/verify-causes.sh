# SPDX-License-Identifier: MIT
# verify names a missing -ffunction-sections, and bad input gets a clear error.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need clang
record_spread_program 20
for compiler in gcc clang; do
	$compiler -O2 -g prog.c -o whole -Wl,-T,hotorder.data/prog.ld
	exits 1 hotorder verify whole
	contains out 'Cause.*compiled without -ffunction-sections'
	exits 0 hotorder order --binary whole
	contains err 'warning.*-ffunction-sections'
done
gcc -O2 prog.c -o whole -Wl,-T,hotorder.data/prog.ld,-Map,map
exits 1 hotorder verify whole
contains out 'Cause.*or there was no -ffunction-sections'
exits 1 hotorder verify --link-map map whole
contains out 'Cause.*compiled without -ffunction-sections'
exits 0 hotorder verify --threshold 100 whole

# Here a plain link has the code that ran together by chance, but in no strategy's order.
sed 's/if (!sink) cold_[0-9]*();//g' prog.c >lucky.c
release gcc lucky.c -o lucky
exits 1 hotorder verify --module prog lucky
contains out 'never reached the linker'

release gcc prog.c -o ordered -Wl,-T,hotorder.data/prog.ld
objcopy --only-keep-debug ordered ordered.debug
strip ordered
exits 1 hotorder verify ordered
contains err 'is stripped'
exits 0 hotorder verify --symbols ordered.debug ordered
exits 1 hotorder verify ordered.debug
contains err 'debug file'
head -c 5000 whole >short
gcc -c prog.c
for bad in short prog.c prog.o missing .; do
	exits 1 hotorder verify $bad
	contains err "^hotorder: .*$bad"
done
exits 2 hotorder verify
exits 2 hotorder verify --threshold nan whole
