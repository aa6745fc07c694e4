# SPDX-License-Identifier: MIT
# record starts afresh or appends, passes on the status, and destroys nothing when it fails.
# shellcheck source=tests/prelude.sh
. "$TOP_SRCDIR/tests/prelude.sh"

simple_program
exits 0 hotorder record ./prog 1
equal "$(cat out)" 'done'
contains err '2 calls to 2 functions'
contains err 'hotorder report'
contains err 'hotorder link cc '
contains err 'hotorder verify BINARY'
hotorder record -- ./prog 2
# shellcheck disable=SC2016 # for the inner shell
hotorder record --append -- sh -c './prog 3; cd /; "$OLDPWD/prog" 4; ! grep -q 7 "$OLDPWD/hotorder.data/calls.log"'

unchanged() {
	equal "$(counts)" 'main=3 work=9'
	equal "$(counts -i hotorder.data.old)" 'main=1 work=1'
	equal "$(echo hotorder.data*)" 'hotorder.data hotorder.data.old'
}
unchanged
exits 127 hotorder record -- ./missing
exits 126 hotorder record -- ./prog.c
exits 125 hotorder record
for option in --bogus --interval=0 --interval=x --strategy=best --output= --output=prog.c \
	--output=prog.c/data --output=no/such/place; do
	exits 125 hotorder record "$option" -- ./prog
	contains err '^hotorder: '
	equal "$(cat out)" ''
done
unchanged

exits 7 hotorder record -o other -- sh -c './prog; exit 7'
contains err 'hotorder report -i other'
contains err 'hotorder link -i other cc '
exits 139 hotorder record -o other/ -- sh -c './prog 5; kill -SEGV $$'
equal "$(counts -i other)" 'main=1 work=5'
equal "$(echo input | hotorder record -o piped -- cat 2>/dev/null)" input
