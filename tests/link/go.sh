# SPDX-License-Identifier: MIT
# Go cannot be ordered, and `record` and `order` say so.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

need go
printf 'package main\nfunc main() { println("done") }\n' >prog.go
GOCACHE=$scratch/cache GOFLAGS='' CGO_ENABLED=0 go build -o prog prog.go
exits 0 hotorder record --no-rebuild -- ./prog
contains err 'Go cannot be ordered'
lacks err 'To relink'
for binary in '' '--binary prog'; do
	# shellcheck disable=SC2086 # two words
	exits 0 hotorder order $binary
	contains err 'Go cannot be ordered'
	lacks err function-sections
done
