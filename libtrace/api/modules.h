/* SPDX-License-Identifier: MIT */
/* What clients see of the listed modules. */
#pragma once

#include "api/enumerator.h"

void modules_announce(void);
collector modules_collect;

/* Before and after the destructors of the static objects of the module at this address. */
void modules_finalizing(uintptr_t address);
void modules_finalized(uintptr_t address);

/* After dlclose, for the modules that have no destructor to tell us, or ran code after it. */
void modules_sweep(void);
