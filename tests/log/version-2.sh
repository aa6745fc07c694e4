# SPDX-License-Identifier: MIT
# Logs of version 2 still open, with their threads' names and their signal: a stored one, and a raw
# stream. They are of `turns 2 main`.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

tar -xf "$TOP_SRCDIR/tests/fixtures/v2/logs.tar.gz"
for directory in named-raw named; do
	exits 0 hotorder log -i $directory --format timeline --function 'p?ng' --function crash
	equal "$(awk '!/^#/ { print $NF }' out | head -n 3 | xargs)" 'ping pong ping'
	contains out '^   0\.[0-9]{9}  [23] ping +ping$'
	contains out '^#   crash$'
done
contains out '^# the process was ended by signal 11 .*, which this thread took$'
