# SPDX-License-Identifier: MIT
link_tests = \
	tests/link/cargo.sh \
	tests/link/check.sh \
	tests/link/commands.sh \
	tests/link/cxx.sh \
	tests/link/differential.sh \
	tests/link/folding.sh \
	tests/link/go.sh \
	tests/link/markers.sh \
	tests/link/namesakes.sh \
	tests/link/output-sections.sh \
	tests/link/packing.sh \
	tests/link/rebuilds.sh \
	tests/link/resolution.sh \
	tests/link/scripts.sh \
	tests/link/section-names.sh \
	tests/link/verdicts.sh

EXTRA_DIST += $(link_tests) tests/link/common.bash tests/link/generate.py
