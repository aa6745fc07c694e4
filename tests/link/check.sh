# SPDX-License-Identifier: MIT
# An ordered link that differs or fails gives way to the plain one, or with --strict to an error.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

for name in one two; do
	echo "int data_${name}[4] = { 1 };" >data_$name.c
	echo "__attribute__((constructor)) static void quiet_$name(void) { __asm__ volatile(\"\"); }" >quiet_$name.c
done
echo 'int data_one[8] = { 1 };' >larger.c
echo 'int same_a(int x) { return x * 91; } int same_b(int x) { return x * 91; }' >same.c
release gcc -fno-ipa-icf -c quiet_one.c quiet_two.c larger.c data_one.c data_two.c same.c

# A linker that applies $CHANGE to its arguments when it is given an order.
mkdir bin
cat >bin/ld.lld <<END
#!/bin/bash
[[ \$* != *ordering-file* ]] || set -- \$(sed -E "\$CHANGE" <<<"\$*")
exec $(command -v ld.lld) "\$@"
END
chmod +x bin/ld.lld

# caught CHANGE CAUSE OBJECT...
caught() {
	local link=(gcc -Bbin -fuse-ld=lld main.o fill.o "${@:3}")

	train "${link[@]}"
	cp prog plain
	CHANGE=$1 exits 0 hotorder link "${link[@]}" -o prog
	contains err "warning: prog is not ordered: .*$2"
	cmp prog plain
	CHANGE=$1 exits 1 hotorder link --strict "${link[@]}" -o prog
	contains err "prog cannot be ordered: .*$2"
	test ! -e prog
}

caught 's/quiet_one.o quiet_two.o/quiet_two.o quiet_one.o/' 'quiet_two would run in place of quiet_one' quiet_one.o quiet_two.o
caught 's/data_one.o data_two.o/data_two.o data_one.o/' 'would move within section .data' data_one.o data_two.o
caught 's/data_one.o/larger.o/' 'size or kind of data_one' data_one.o
caught 's/data_one.o//' 'symbol data_one would be lost' data_one.o
caught 's/$/ --export-dynamic-symbol=run_hot/' 'dynamic symbol run_hot would be added'
caught 's/$/ --no-as-needed -lm/' 'libraries would change .*libm'
caught 's/$/ --icf=all/' 'folded' same.o
caught 's/$/ --no-such-option/' 'the link fails in order: .*no-such-option'

# Whenever a link begins or ends, the output is the old one, so that SIGKILL finds nothing half done.
cat >bin/ld.lld <<END
#!/bin/bash
cat prog rules >>seen
$(command -v ld.lld) "\$@" || exit
cat prog rules >>seen
END
for option in -s -pie; do
	echo old | tee prog rules >seen
	hotorder link --strict gcc -Bbin -fuse-ld=lld main.o fill.o $option -Wl,--dependency-file=rules -o prog
	equal "$(sort -u seen)" old
	./prog
done
rm prog

# Ctrl-C leaves no output that would look up to date, and nothing else.
cat >bin/ld.lld <<END
#!/bin/bash
[[ \$* != *ordering-file* ]] || { touch reached && exec sleep 600; }
exec $(command -v ld.lld) "\$@"
END
hotorder link gcc -Bbin -fuse-ld=lld main.o fill.o -o prog &
wait_until test -e reached
kill $!
exits 143 wait $!
test ! -e prog
equal "$(find "$TMPDIR" -name 'hotorder*')$(find . -name '.hotorder-*')" ''
