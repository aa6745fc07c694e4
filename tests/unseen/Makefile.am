# SPDX-License-Identifier: MIT
unseen_tests = \
	tests/unseen/attached.sh \
	tests/unseen/check-run.sh \
	tests/unseen/diff.sh \
	tests/unseen/forecast.sh \
	tests/unseen/likely.sh

EXTRA_DIST += $(unseen_tests) tests/unseen/common.bash
