# SPDX-License-Identifier: MIT
# Generated programs behave alike when they are linked plainly and in order. SEED and ROUNDS vary it.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

need python3
for ((seed = ${SEED:-1}; seed < ${SEED:-1} + ${ROUNDS:-12}; seed++)); do
	mkdir "$scratch/$seed"
	cd "$scratch/$seed" || exit
	python3 -B "$TOP_SRCDIR/tests/link/generate.py" $seed
	bash -ex compile
	mapfile -t link <./link
	echo "=== seed $seed: ${link[*]}"
	train "${link[@]}"
	nm -S --defined-only prog | awk 'NF == 4 { print $2, $3, $4 }' | sort >symbols
	./prog other >expected-other
	relink "${link[@]}"
	./prog other | cmp - expected-other
	nm -S --defined-only prog | awk 'NF == 4 { print $2, $3, $4 }' | sort | cmp - symbols
	hotorder verify prog
done
