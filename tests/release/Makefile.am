# SPDX-License-Identifier: MIT
release_tests = \
	tests/release/attach-100.sh \
	tests/release/attach-jumps.sh \
	tests/release/attach-killed.sh \
	tests/release/attach-raisers.sh \
	tests/release/attach-relay.sh \
	tests/release/attach-stubborn.sh \
	tests/release/attach.sh \
	tests/release/block-versions.sh \
	tests/release/blocks.sh \
	tests/release/calls.sh \
	tests/release/commands.sh \
	tests/release/data.sh \
	tests/release/hazards.sh \
	tests/release/image.sh \
	tests/release/intervals.sh \
	tests/release/kinds.sh \
	tests/release/late.sh \
	tests/release/lifetime.sh \
	tests/release/measure.sh \
	tests/release/modules.sh \
	tests/release/own-code.sh \
	tests/release/patient.sh \
	tests/release/refusals.sh \
	tests/release/rust.sh \
	tests/release/sigtrap.sh \
	tests/release/together.sh \
	tests/release/unanswered.sh \
	tests/release/unprivileged.sh \
	tests/release/untraced.sh \
	tests/release/unwinding.sh
EXTRA_DIST += tests/release/common.bash tests/release/programs
