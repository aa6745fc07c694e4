# SPDX-License-Identifier: MIT
# Threads have their names, calls their times, and the timeline has the calls in their true order.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

calls() {
	hotorder log --format timeline "$@" | awk '!/^#/ { print $NF }' | xargs
}

turns_program
hotorder record --log=timed ./turns 20000
exits 0 hotorder log --format timeline
contains out '^# run 1, thread [23]: 20,001 calls in turns \(.*\), named ping$'
contains out '^   0\.[0-9]{9}  [23] pong\\x1b is a long    pong$'
contains out '^   0\.[0-9]{9}  1 {21}main$'
lacks out '^# (ended|the process)'
awk '!/^#/ { if ($1 < last) exit 1; last = $1 }' out
equal "$(awk '/ p[io]ng$/ && !/^#/ { print $NF }' out | paste - - | uniq -c | xargs)" '20000 ping pong'
equal "$(calls --tail 2 --function 'p?ng')" 'ping pong ping pong'
equal "$(calls --tail 1)" 'main ping pong'
equal "$(calls --thread 1)" main
hotorder log --format timeline | head -n 1 >/dev/null
hotorder export --format chrome | grep thread_name >names
contains names 'thread [23]: ping"'

# The other forms give the same times.
timeline=$(awk '!/^#/ && $NF == "ping" { print $1 }' out)
equal "$(hotorder log --timestamps --function ping | awk '!/^#/ { print $1 }')" "$timeline"
equal "$(hotorder log --timestamps --function ping --format tree | awk '!/^#/ { print $1 }')" \
	"${timeline%%$'\n'*}"

# Names outlast the chunks that are dropped, and each loss is given its thread.
HOTORDER_DIR=small HOTORDER_LOG=timed HOTORDER_LOG_LIMIT=64K preload ./turns 20000
exits 0 hotorder log -i small --format timeline
contains out 'named ping$'
contains out '^# in thread [23]:$'
equal $(($(sum_of lost out) + $(grep -vc '^#' out))) 40003

exits 139 hotorder record --log=timed ./turns 1 main
exits 0 hotorder log --format timeline
equal "$(grep -A 3 'this thread took' out | tail -n 2 | xargs)" '# main # crash'

hotorder record --log ./turns 1
for option in --timestamps --format=timeline; do
	refuses 1 hotorder log $option
	contains err 'needs times'
done
