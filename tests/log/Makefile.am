# SPDX-License-Identifier: MIT
log_tests = \
	tests/log/classic.sh \
	tests/log/crash-thread.sh \
	tests/log/crash.sh \
	tests/log/damage.sh \
	tests/log/disk.sh \
	tests/log/fork-in-handler.sh \
	tests/log/jumps.sh \
	tests/log/limits.sh \
	tests/log/progress.sh \
	tests/log/signals.sh \
	tests/log/sources.sh \
	tests/log/stacks.sh \
	tests/log/threads.sh \
	tests/log/timeline.sh \
	tests/log/tree.sh \
	tests/log/untrusted.sh \
	tests/log/version-1.sh \
	tests/log/version-2.sh \
	tests/log/views.sh
EXTRA_DIST += tests/log/common.bash tests/log/programs/jumps.c \
	tests/log/programs/turns.c tests/log/programs/vandal.c
