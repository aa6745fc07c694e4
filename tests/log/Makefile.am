# SPDX-License-Identifier: MIT
log_tests =
