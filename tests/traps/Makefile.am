# SPDX-License-Identifier: MIT
trap_tests =
