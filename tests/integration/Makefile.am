# SPDX-License-Identifier: MIT
integration_tests =
