# SPDX-License-Identifier: MIT
# The forecast takes several kinds of work, and comes close to what other such work then needs.
# shellcheck source=tests/unseen/common.bash
. "$TOP_SRCDIR/tests/unseen/common.bash"

predicted() {
	hotorder verify --format json prog | jq -c ".predicted.$1"
}

job_program
for _ in 1 2 3; do trains 0; done
links
contains err 'Forecast: +that holds for the training work only.*--append'
equal "$(predicted unseen)" null
exits 0 hotorder info
contains out '^Training: +1 kind of work'

for job in 2 4 6 8 10; do trains 0 $job; done
links
unseen=$(predicted unseen.windows)
line="Forecast: .* on the training work, $(predicted unseen.pages) pages in $unseen windows on new work"
contains err "$line"
exits 0 hotorder verify prog
contains out "$line"
exits 0 hotorder order --binary prog -o order.ld
contains err "$line"
exits 0 hotorder info --binary prog
contains out '^Training: +6 kinds of work'
exits 0 hotorder info
contains out 'More training is still paying'
needed=0
for job in 3 7 11 15; do
	needed=$((needed + $(measured windows ./prog 0 $job)))
done
((4 * unseen - needed <= 4 && needed - 4 * unseen <= 4)) ||
	fail "the forecast was $unseen windows, and four runs needed $needed in all"

# Once every function is in several kinds of work, more of them would add nothing.
rm -r hotorder.data
for jobs in '0 1' '1 2' '0 2' '0 1 2'; do
	read -ra jobs <<<"$jobs"
	trains "${jobs[@]}"
done
exits 0 hotorder info
contains out 'More training is no longer paying'
