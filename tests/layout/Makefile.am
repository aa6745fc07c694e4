# SPDX-License-Identifier: MIT
layout_tests = \
	tests/layout/call-graph.sh \
	tests/layout/estimate.sh \
	tests/layout/fit-clones.sh \
	tests/layout/fit-cxx.sh \
	tests/layout/fit-exact.sh \
	tests/layout/fit-folded.sh \
	tests/layout/fit-inlined.sh \
	tests/layout/fit-later-build.sh \
	tests/layout/fit-libtool.sh \
	tests/layout/fit-rust.sh \
	tests/layout/fitted-script.sh \
	tests/layout/huge-pages.sh \
	tests/layout/ld-ordering.sh \
	tests/layout/link-map.sh \
	tests/layout/linkers.sh \
	tests/layout/main-job.sh \
	tests/layout/measure-compare.sh \
	tests/layout/measure-count.sh \
	tests/layout/measure-harmless.sh \
	tests/layout/measure-inputs.sh \
	tests/layout/measure-memory.sh \
	tests/layout/merge.sh \
	tests/layout/relink-c.sh \
	tests/layout/relink-cxx.sh \
	tests/layout/script-names.sh \
	tests/layout/strategies.sh \
	tests/layout/toolchains.sh \
	tests/layout/verify-causes.sh \
	tests/layout/working-set.sh

EXTRA_DIST += tests/layout/common.bash
