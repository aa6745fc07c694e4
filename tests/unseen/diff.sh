# SPDX-License-Identifier: MIT
# diff says what came and went, and hotorder-train changes a profile only for a better order.
# shellcheck source=tests/unseen/common.bash
. "$TOP_SRCDIR/tests/unseen/common.bash"

job_program
hotorder-train -o old ./prog 0 1
hotorder-train -o new ./prog 0 9 15

exits 0 hotorder diff old new
contains out '^Came: +2 functions, 60,0[0-9]+ bytes'
contains out '^Went: +1 function, 30,0[0-9]+ bytes'
contains out '^ +60,0[0-9]+ +30,0[0-9]+ +prog.c \(prog\)'
exits 1 hotorder diff --check --binary prog --format json old new
equal "$(jq -c '[([.came[].symbol] | sort), [.went[].symbol], .improves]' out)" \
	'[["job_15","job_9"],["job_1"],true]'
equal "$(jq '.predicted | .old.windows > .new.windows' out)" true
exits 0 hotorder diff --check new new
contains out 'retraining would save nothing'
refuses 2 hotorder diff old
refuses 1 hotorder diff old absent

cp new kept
exits 0 hotorder-train -o new ./prog 0 15 9 9
contains err 'kept .*new, since the order would not improve'
cmp new kept
exits 0 hotorder-train -o new ./prog 0 15 9 3
equal "$(field job_3 hits -i new)" 1
echo '<<<<<<< a conflict' >new
hotorder-train -o new ./prog 0 9 15

# The same work, trained again, differs only in when it ran.
exits 1 diff kept new
[ "$(matching -c '^>' out)" -le 5 ] || fail "a noisy diff: $(cat out)"
