# SPDX-License-Identifier: MIT
# The log names the signal that ended the command, and its thread only where the kernel told it.
# shellcheck source=tests/log/common.bash
. "$TOP_SRCDIR/tests/log/common.bash"

# Prints "NAME: REMARK" for each thread that has the line of the signal.
remarks() {
	hotorder log --tail 0 | awk '
		/^# run/ { name = / named ping/ ? "ping" : / named pong/ ? "pong" : "main" }
		sub(/^# the process was ended by signal 11 \(Segmentation fault\),?/, "") {
			sub(/ \(tid .*/, ""); print name ":" $0 }' | paste -sd ';'
}

turns_program
exits 139 hotorder record --log ./turns 3 main
equal "$(remarks)" 'main: which this thread took;pong: which another thread took'
contains hotorder.data/calls.log 'signal 11 .* this thread took'

exits 139 hotorder record --log=timed ./turns 3 pong
equal "$(remarks)" 'main:;pong:'

# After an exec, the open calls are not those of the crash.
exits 139 hotorder record --log ./turns 3 exec
equal "$(remarks)" 'main: and was called sh by then;pong: and was called sh by then'
exits 139 hotorder record --log sh -c './turns 1; exec ./turns 3 main'
equal "$(remarks)" 'main: which this thread took;pong: which another thread took'
hotorder log --run 1 >first
lacks first signal

# A signal that dumps no core is for the whole process. A later run does not inherit it.
rounds_program
exits 143 hotorder record --log ./rounds 1 15
hotorder record --log --append ./rounds 1
equal "$(hotorder log | grep signal)" '# the process was ended by signal 15 (Terminated)'
printf x | dd of="$(echo hotorder.data/logs/*.death)" bs=1 seek=28 conv=notrunc status=none
exits 1 hotorder log
contains err '\.death is damaged'
lacks out signal

# This is no skip: whether cores are files is the machine's choice, which a container cannot change.
if [[ $(</proc/sys/kernel/core_pattern) = core && $(ulimit -Hc) = unlimited ]]; then
	export ASAN_OPTIONS=disable_coredump=0 # a sanitised hotorder would lower the limit
	exits 139 sh -c 'ulimit -Sc unlimited; exec hotorder record --log ./turns 3 pong'
	equal "$(remarks)" 'main: which another thread took;pong: which this thread took'
	exits 139 hotorder record --log ./turns 3 pong
	equal "$(remarks)" 'main:;pong:'
fi
