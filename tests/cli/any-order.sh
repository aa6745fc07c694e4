# SPDX-License-Identifier: MIT
# Folding the same records in any order and grouping gives the same bytes.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program -Wl,--build-id
many_program
for run in {1..12}; do HOTORDER_FINISH=0 HOTORDER_DIR=pool preload ./prog "$run" >/dev/null; done
HOTORDER_FINISH=0 HOTORDER_DIR=pool preload ./many
simple_program -O0 -Wl,--build-id
for run in {1..3}; do HOTORDER_FINISH=0 HOTORDER_DIR=pool preload ./prog "$run" >/dev/null; done
cp prog second
simple_program -Wl,--build-id

for seed in 1 2 3 4; do
	RANDOM=$seed
	mkdir -p data$seed/raw
	records=(pool/raw/*)
	while [ ${#records[@]} != 0 ]; do
		pick=$((RANDOM % ${#records[@]}))
		cp "${records[pick]}" data$seed/raw
		records=("${records[@]:0:pick}" "${records[@]:pick+1}")
		[ $((RANDOM % 3)) != 0 ] || hotorder finish -i data$seed 2>/dev/null
	done
	hotorder finish -i data$seed --symbols second
	cmp data1/profile data$seed/profile
done
equal "$(field work calls -i data1)" 84
