# SPDX-License-Identifier: MIT
# A log that is cut short, altered or too new gets an error that names it, and the rest is printed.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

# put_byte FILE OFFSET VALUE
put_byte() {
	printf '%b' "\\$(printf %o "$3")" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none
}

flip() {
	put_byte "$1" "$2" $(($(od -An -tu1 -j "$2" -N1 "$1") ^ 1 << RANDOM % 8))
}

rounds_program
hotorder record --log=timed ./rounds 3
hotorder log >whole
log=$(echo hotorder.data/logs/*.log) names=${log%.log}.names
cp "$log" good.log
cp "$names" good.names

RANDOM=6
for _ in {1..20}; do
	for file in "$log" "$names"; do
		good=good.${file##*.}
		size=$(stat -c %s "$good")
		head -c $((RANDOM % size)) "$good" >"$file"
		exits 1 hotorder log
		contains err "${file##*/}"

		# A summary is read only when its events are not, and the first 56 bytes have no checksum.
		cp "$good" "$file"
		flip "$file" $((56 + RANDOM % (size - 56)))
		if hotorder log >out 2>err; then
			cmp out whole
		else
			equal $? 1
			contains err "${file##*/} is damaged"
		fi
		cp "$good" "$file"
	done
done

put_byte "$log" 16 3
exits 1 hotorder log
contains err 'format version 3, newer than .*upgrade'
equal "$(field leaf calls)" 7

# A block in the middle: its calls are counted as lost, and the lines after it are still true.
hotorder record --log ./rounds 400000
log=$(echo hotorder.data/logs/*.log)
read -r summary_bytes < <(od -An -tu4 -j $((56 + 72)) -N4 "$log")
flip "$log" $((56 + 104 + summary_bytes + 8))
exits 1 hotorder log
contains out '^# [0-9]+ calls lost here: the log is damaged$'
check_rounds out 400000
