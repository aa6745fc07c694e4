# SPDX-License-Identifier: MIT
EXTRA_DIST += tests/integration/common.bash
integration_tests = \
	tests/integration/autoconf-plain.sh \
	tests/integration/autoconf.sh \
	tests/integration/cmake-parts.sh \
	tests/integration/cmake.sh \
	tests/integration/completion.sh \
	tests/integration/debian-rules.sh \
	tests/integration/link.sh \
	tests/integration/linkers.sh \
	tests/integration/make.sh \
	tests/integration/meson.sh \
	tests/integration/mode-blocks.sh \
	tests/integration/mode-instrument.sh \
	tests/integration/packing.sh \
	tests/integration/pkg-config.sh \
	tests/integration/train.sh
