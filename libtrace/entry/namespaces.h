/* SPDX-License-Identifier: MIT */
#pragma once

/* Notes the instrumented libraries that dlmopen has loaded. For when they may be about to go. */
void namespaces_inspect(void);
