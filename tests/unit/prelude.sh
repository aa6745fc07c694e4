# SPDX-License-Identifier: MIT
# The prelude lets no failure pass, wherever it happens, and turns no skip into a pass.
# shellcheck source=tests/prelude.sh disable=SC2016 # the inner tests expand these
. "$TOP_SRCDIR/tests/prelude.sh"

# ends STATUS TEXT: a test of that text does.
ends() {
	printf '%s\n' '. "$TOP_SRCDIR/tests/prelude.sh"' 'crash() { sh -c "kill -KILL \$\$"; }' "$2" >inner.sh
	TMPDIR=$PWD/tmp exits "$1" bash "$PWD/inner.sh"
	equal "$(ls -A tmp)" ''
}
mkdir tmp

ends 0 'equal "$(true)" ""'
ends 1 'equal "$(crash 2>/dev/null)" ""'
contains err '^FAIL: .*inner.sh:2, from line 3: status 137'
ends 1 'equal "$(crash | cat)" ""'
ends 1 'equal "$(echo "$(crash)")" ""'
ends 1 'diff /dev/null <(crash)'
ends 1 'for word in $(crash); do :; done'
ends 1 'check() { local value=$(crash); }; check'
ends 1 ': "$(equal a b)"'
ends 1 'crash & wait'
ends 1 ': "$(crash)"; skip later'
ends 3 '(exit 3) || exit'

ends 0 'if [ "$(crash)" ]; then false; fi; value=$(crash) || value=none; exits 137 crash'
ends 0 'equal "$(env --default-signal=PIPE yes | head -1)" y'
ends 1 'equal "$(crash | env --default-signal=PIPE yes | head -1)" y'

ends 77 'need no-such-program; false'
ends 77 ': "$(skip inside)"'
ends 77 ': "$( (skip inside) | cat)"'
ends 77 'have no-such-program || echo goes on'
contains out 'goes on'
ends 1 'skip_part one; false'

ends 1 'at_exit false'
ends 1 'tidy() { echo tidied; }; at_exit tidy; : "$(crash)"'
contains out tidied

ends 0 ': >file; lacks file x; empty file; equal "$(matching -c x file)" 0'
ends 1 'lacks missing x'
ends 1 'empty missing'
ends 1 'equal "$(matching x missing)" ""'
ends 0 'refuses 2 sh -c "echo why >&2; exit 2"'
ends 1 'refuses 2 sh -c "exit 2"'
ends 1 'refuses 2 sh -c "echo why | tee /dev/stderr; exit 2"'
