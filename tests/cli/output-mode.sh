# SPDX-License-Identifier: MIT
# Every -o keeps the mode of the file that it replaces, and writes through a link.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
hotorder record ./prog
ln -s private link

for command in 'order -o link' 'export --format dot -o link' 'merge -o link hotorder.data' \
	'measure -o link ./prog'; do
	for name in link private; do
		: >private
		chmod 600 private
		# shellcheck disable=SC2086 # it is several words
		hotorder ${command/link/$name}
		test -s private
		test -L link
		equal "$(stat -c %a private)" 600
	done
done

chmod 600 hotorder.data/profile
hotorder record --append ./prog
equal "$(stat -c %a hotorder.data/profile)" 600
