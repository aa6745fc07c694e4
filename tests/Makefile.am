# SPDX-License-Identifier: MIT
AM_TESTS_ENVIRONMENT = export TOP_SRCDIR='$(abs_top_srcdir)' TOP_BUILDDIR='$(abs_top_builddir)';
TEST_EXTENSIONS = .sh .c .cc
SH_LOG_COMPILER = bash
C_LOG_COMPILER = bash $(srcdir)/tests/hazards/run.sh
CC_LOG_COMPILER = $(C_LOG_COMPILER)
TESTS = $(unit_tests) $(cli_tests) $(api_tests) $(layout_tests) $(log_tests) $(export_tests) $(release_tests) \
	$(link_tests) $(unseen_tests) $(integration_tests) $(hazard_tests)
EXTRA_DIST += tests/prelude.sh tests/fixtures tests/bench $(cli_tests) $(api_tests) $(layout_tests) \
	$(log_tests) $(export_tests) $(release_tests) $(integration_tests) $(hazard_tests)
check_PROGRAMS =
unit_tests =

include tests/unit/Makefile.am
include tests/cli/Makefile.am
include tests/api/Makefile.am
include tests/layout/Makefile.am
include tests/link/Makefile.am
include tests/unseen/Makefile.am
include tests/hazards/Makefile.am
include tests/log/Makefile.am
include tests/export/Makefile.am
include tests/release/Makefile.am
include tests/integration/Makefile.am

# Pass BENCH='cost scale' to run only some parts.
bench: all
	python3 -B $(srcdir)/tests/bench/bench.py $(abs_top_builddir) $(BENCH)

.PHONY: bench
