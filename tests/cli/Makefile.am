# SPDX-License-Identifier: MIT
cli_tests =
