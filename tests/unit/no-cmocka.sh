# SPDX-License-Identifier: MIT
# shellcheck shell=bash
echo "SKIP: cmocka was not found when configure ran" >&2
exit 77
