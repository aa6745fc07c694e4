# SPDX-License-Identifier: MIT
export_tests =
