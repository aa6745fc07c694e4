/* SPDX-License-Identifier: MIT */
/* The modules in which this process has made a counted call, until they are unloaded. */
#pragma once

#include "api/enumerator.h"
#include "image.h"

#define MAX_LISTED_MODULES 4096

void modules_note(uint32_t number, const struct image *image);
bool modules_have_news(void);
void modules_announce(void);
collector modules_collect;

/* Before and after the destructors of the static objects of the module at this address. */
void modules_finalizing(uintptr_t address);
void modules_finalized(uintptr_t address);

/* After dlclose, for the modules that have no destructor to tell us, or ran code after it. */
void modules_sweep(void);

/* Where a listed module is loaded. */
bool modules_base(uint32_t number, uintptr_t *base);
