# SPDX-License-Identifier: MIT
# record never moves or deletes a directory that is not all hotorder's.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
for file in notes.txt profile link.ld calls.log raw/photo.record raw/deep/file .git/HEAD; do
	rm -rf mine*
	mkdir -p "$(dirname "mine/$file")"
	echo precious >"mine/$file"
	exits 125 hotorder record -o mine -- ./prog
	contains err "not hotorder's"
	equal "$(cat "mine/$file") $(echo mine*)" 'precious mine'

	mv mine mine.old
	hotorder record -o mine -- ./prog
	exits 125 hotorder record -o mine -- ./prog
	equal "$(cat "mine.old/$file") $(counts -i mine)" 'precious main=1 work=3'
done
exits 125 hotorder record -o . -- ./prog

mkdir existing
ln -s existing link
hotorder record -o link -- ./prog
hotorder record -o link -- ./prog 4
equal "$(counts -i link) $(counts -i existing.old)" 'main=1 work=4 main=1 work=3'

# Nor is a file of the user's taken for a profile and written over.
mkdir home
echo precious >home/profile
HOTORDER_DIR=home exits 0 preload ./prog
contains err '^hotorder: .*home/profile is not a hotorder profile'
equal "$(cat home/profile)" precious
