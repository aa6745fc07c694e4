# SPDX-License-Identifier: MIT
# -o keeps the old file unless the export is whole, and takes links, pipes and descriptors.
# shellcheck source=tests/export/common.bash
. "$TOP_SRCDIR/tests/export/common.bash"

chain 2000 | profile_of_edges >profile
export HOTORDER_DIR=profile
for format in callgrind dot html; do
	hotorder export --format $format >expected
	echo old >kept
	chmod 640 kept
	ln -sf kept link
	for path in kept link; do
		exits 1 hotorder export --format $format -i missing -o $path
		(ulimit -f 1 && exits 1 hotorder export --format $format -o $path)
		contains err "cannot write $path: File too large"
		equal "$(cat kept)" old
	done
	hotorder export --format $format -o link
	cmp kept expected
	equal "$(stat -c %a kept) $(readlink link)" '640 kept'
	hotorder export --format $format -o /dev/stdout | cmp - expected
	hotorder export --format $format -o - | cmp - expected
	exits 1 hotorder export --format $format -o /dev/full
	contains err 'No space left'
done

mkdir elsewhere
ln -s new elsewhere/dangling
hotorder export --format html -o elsewhere/dangling
cmp elsewhere/new expected
mkfifo pipe
cmp pipe expected &
hotorder export --format html -o pipe
wait $!
for descriptor in /dev/stdout /dev/fd/3; do
	echo first >appended
	if [ $descriptor = /dev/stdout ]; then
		hotorder export --format html -o $descriptor >>appended
	else
		hotorder export --format html -o $descriptor 3>>appended
	fi
	equal "$(head -1 appended)" first
	tail -n +2 appended | cmp - expected
done
ln -s loop loop
for path in no/such/file elsewhere loop ''; do
	exits 1 hotorder export --format html -o "$path"
	contains err 'cannot write'
done

need strace
exits 143 strace -o trace -e inject=write:signal=TERM:when=2 hotorder export --format callgrind -o kept
cmp kept expected
equal "$(find . -name '.hotorder-*')" ''
