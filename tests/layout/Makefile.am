# SPDX-License-Identifier: MIT
layout_tests = \
	tests/layout/relink-c.sh \
	tests/layout/relink-cxx.sh \
	tests/layout/script-names.sh \
	tests/layout/strategies.sh
