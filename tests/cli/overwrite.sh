# SPDX-License-Identifier: MIT
# A slip in -o destroys neither the recording nor the binary, under any of their names.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

write_simple_program
instrument gcc prog.c -o prog
hotorder record ./prog
cp hotorder.data/profile kept
ln -s prog link
before=$(cksum prog kept hotorder.data/profile)

refused() {
	exits 1 hotorder "${@:2}"
	contains err "would overwrite the $1"
}

for command in order export; do
	format=$([ $command = order ] && echo ld || echo html)
	refused profile $command --format "$format" -o hotorder.data/profile
	refused profile $command --format "$format" -i hotorder.data -i kept -o ./kept
	refused binary $command --format "$format" --binary prog -o link
done
equal "$(cksum prog kept hotorder.data/profile)" "$before"
