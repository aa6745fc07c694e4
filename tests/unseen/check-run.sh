# SPDX-License-Identifier: MIT
# verify holds a real run against the profile, and its advice closes the loop.
# shellcheck source=tests/unseen/common.bash
. "$TOP_SRCDIR/tests/unseen/common.bash"

export TMPDIR=$PWD/tmp
mkdir "$TMPDIR"
job_program
trains 0
links
cp hotorder.data/profile trained

exits 0 hotorder verify prog -- ./prog 0
contains out '^Run: .* in 1 window,'
exits 1 hotorder verify prog --format json -- ./prog 0 9 12 15
equal "$(jq -c '[.causes[].id, ([.run.strays[].symbol] | sort)]' out)" \
	'["untrained-code",["job_12","job_15","job_9"]]'
contains err '^job 15$'
exits 0 hotorder verify prog --budget 900 -- ./prog 0 9 12 15
exits 1 hotorder verify prog -- ./prog 0 16
contains out '^FAIL: the command that ran prog ended with status 3'

# The build counts, and not its name or its symbols.
mkdir old
gcc prog.o -o old/prog
strip prog -o stripped
ln -s prog linked
refuses 1 hotorder verify prog -- old/prog
exits 0 hotorder verify prog -- sh -c './prog 0; old/prog 9 12 15'
exits 1 hotorder verify prog -- ./stripped 0 9 12 15
contains out ' job_12$'
exits 0 hotorder verify linked -- ./linked 0

cp -r hotorder.data kept.old
refuses 1 hotorder verify prog -o hotorder.data -- ./prog 0
refuses 1 hotorder verify prog -i hotorder.data/profile -o hotorder.data/ -- ./prog 0
refuses 1 hotorder verify prog -i kept.old -o kept -- ./prog 0
refuses 2 hotorder verify prog --budget 5
refuses 2 hotorder verify prog -p 1 -- ./prog
cmp trained hotorder.data/profile
equal "$(ls "$TMPDIR")" ''

start_waiting
hotorder verify prog -p "$server" >out 2>err 8>&- &
checker=$!
wait_until grep -q attached err
serve 9 12 15
kill $checker
status=0
wait $checker || status=$?
equal $status 1
contains out ' job_12$'
serve 1
exec 8>&-
wait "$server"

exits 1 hotorder verify prog -o "-it's more" -- ./stripped 0 9 12 15
eval "$(sed -n 's/^To add this run to the profile: //p' out)"
equal "$(query 'map(select(.symbol == "job_0").hits) | add') $(field job_9 hits)" '2 1'
links
exits 0 hotorder verify prog -- ./prog 0 9 12 15
