# SPDX-License-Identifier: MIT
trap_tests = \
	tests/traps/attach-100.sh \
	tests/traps/attach-killed.sh \
	tests/traps/attach-relay.sh \
	tests/traps/attach.sh \
	tests/traps/blocks.sh \
	tests/traps/commands.sh \
	tests/traps/data.sh \
	tests/traps/hazards.sh \
	tests/traps/intervals.sh \
	tests/traps/kinds.sh \
	tests/traps/late.sh \
	tests/traps/lifetime.sh \
	tests/traps/measure.sh \
	tests/traps/modules.sh \
	tests/traps/patient.sh \
	tests/traps/refusals.sh \
	tests/traps/rust.sh \
	tests/traps/sigtrap.sh \
	tests/traps/together.sh \
	tests/traps/unprivileged.sh
EXTRA_DIST += tests/traps/common.bash tests/traps/programs
