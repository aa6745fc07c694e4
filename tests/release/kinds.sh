# SPDX-License-Identifier: MIT
# Programs of every kind of link are recorded as they are, with exact names and no counts.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need clang ld.gold ld.lld mold
write_simple_program
for variant in 'gcc -pie' 'gcc -no-pie' 'gcc -static' 'gcc -static-pie' 'gcc -fuse-ld=gold' \
	'clang -fuse-ld=lld' 'clang -fuse-ld=lld -Wl,-z,rodynamic' \
	'gcc -Wl,--build-id=none' 'gcc -fno-asynchronous-unwind-tables' \
	'gcc -fcf-protection' 'gcc -m32' 'gcc -m32 -static'; do
	[[ $variant != *-m32* ]] || need_m32
	$variant -O2 prog.c -o prog
	cp prog before
	alike -- ./prog
	equal "$(ran 'main|work|_start')" '_start main work'
	equal "$(query 'map(.calls) | unique | tostring')" '[null]'
	equal "$(field work hits)" 1
	cmp prog before
	alike -- ./prog 0
	equal "$(ran 'main|work')" main
done

# Whatever linked it, the recorded binary has all of its profile, and needs no warning.
for linker in bfd gold lld mold; do
	plain_program -fuse-ld=$linker -Wl,-Map,map
	alike -- ./prog
	exits 0 hotorder order --binary prog --link-map map
	contains err 'functions \(100\.0%\)'
	lacks err warning
done
