# SPDX-License-Identifier: MIT
# A damaged or newer raw record is named and kept, and costs no other.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
HOTORDER_FINISH=0 HOTORDER_DIR=source preload ./prog 100
poke() {
	printf %b "$2" | dd of="$3" bs=1 seek="$1" conv=notrunc status=none
}

# survives PATTERN COMMAND...: the command spoils the record that is its last argument.
survives() {
	local bad=hotorder.data/raw/00000000000000ff.record

	rm -rf hotorder.data
	HOTORDER_FINISH=0 preload ./prog
	head -c 100000 source/raw/*.record >$bad
	"${@:2}" $bad
	exits 0 counts
	equal "$(cat out)" 'main=1 work=3'
	contains err "incomplete.*$bad.*$1"
	[ -e $bad ]
	rm $bad
	exits 0 counts
	equal "$(cat out err)" 'main=1 work=3'
}
survives 'cut short' truncate -s 0
survives 'cut short' truncate -s 100
survives 'cut short' truncate -s 20000
survives 'not a raw record' poke 0 garbage
survives 'version 9.*upgrade' poke 16 '\011'
survives 'damaged' poke 256 '\377\377\377\377'
