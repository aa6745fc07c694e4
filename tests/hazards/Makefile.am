# SPDX-License-Identifier: MIT
EXTRA_DIST += tests/hazards/run.sh tests/hazards/common.h
hazard_tests =
