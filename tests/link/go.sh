# SPDX-License-Identifier: MIT
# Go cannot be ordered, and `order` says so.
# shellcheck source=tests/link/common.bash
. "$TOP_SRCDIR/tests/link/common.bash"

need go
printf 'package main\nfunc main() { println("done") }\n' >prog.go
GOCACHE=$scratch/cache GOFLAGS='' CGO_ENABLED=0 go build -o prog prog.go
hotorder record --no-rebuild -- ./prog
for binary in '' '--binary prog'; do
	# shellcheck disable=SC2086 # two words
	exits 0 hotorder order $binary
	contains err 'Go cannot be ordered'
	lacks err function-sections
done
