/* SPDX-License-Identifier: MIT */
/* The modules in which this process has made a counted call, until they are unloaded. */
#pragma once

#include "sys/image.h"

#define MAX_LISTED_MODULES 4096

typedef void module_listener(uint32_t number);

void module_list_add(uint32_t number, const struct image *image);

/* A module is news to the thread that added it, until that thread takes it. */
bool module_list_has_news(void);
void module_list_take_news(module_listener *loaded);

/* The listener runs while the module's base and IDs can still be looked up. */
void module_list_remove_at(uintptr_t address, module_listener *leaving);
void module_list_remove_unmapped(module_listener *leaving);

/* For going through them all: their numbers are above 0, and below the limit. */
uint32_t module_list_limit(void);
bool module_list_has(uint32_t number);

/* Where a module is loaded that is listed, or just leaving. */
bool module_list_base(uint32_t number, uintptr_t *base);
