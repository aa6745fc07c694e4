# SPDX-License-Identifier: MIT
# A profile reads the same from any editor, and a damaged one is refused by name.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
hotorder record -- ./prog
good=hotorder.data/profile
hotorder report --format json >expected

sed 's/$/\r/' $good >crlf
{ printf '\357\273\277'; cat crlf; } >marked
head -c -1 $good >unended
sed 's/$/ \t\n/' $good >spaced
sed '2i novelty 1 2 3' $good >extended
for file in crlf marked unended spaced extended; do
	hotorder report --format json -i $file | cmp - expected
done
cp extended $good
preload ./prog
contains $good '^novelty 1 2 3$'
hotorder record -- ./prog

refused() {
	exits 1 hotorder report -i "$1"
	contains err "^hotorder: .*$1.*$2"
}
for ((size = 0; size < $(wc -c <$good) - 1; size += 7)); do
	head -c $size $good >short
	refused short ''
done
for ((line = 2; line <= $(wc -l <$good); line++)); do
	sed ${line}d $good >gap
	grep -q '^build' gap || continue
	refused gap line
done
sed '1s/2/3/' $good >newer
refused newer 'version 3.*upgrade'
sed 's/^call 0/call 9/' $good >dangling
refused dangling 'line [0-9]+'
sed '3i <<<<<<< HEAD' $good >conflict
refused conflict 'line 3'
iconv -t UTF-16 $good >wide
refused wide UTF-16
refused prog 'not a hotorder profile'
truncate -s 2G huge
refused huge limit
{ head -n 2 $good; printf 'module library %02000000d\n' 0; } >long
refused long limit

# A later version's profile is not written over.
cp newer $good
exits 0 preload ./prog
cmp newer $good
