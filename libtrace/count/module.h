/* SPDX-License-Identifier: MIT */
/* Turns addresses into places: a module of the record, and an offset in it. */
#pragma once

#include "count/call.h"
#include "record/record.h"
#include "sys/image.h"

/* Places a call, in the order of an edge's key. Returns 0, -ENOENT if the site is in no module, or
 * -ENOSPC. */
int module_place_call(const struct call *call, uint64_t places[3]);

/* Drops what is cached by address, which dlclose is about to make, or has made, untrue. */
void module_forget_addresses(void);

bool module_find_image(uintptr_t address, struct image *image);

/* The number of the module at an address, or 0. */
uint32_t module_at(uintptr_t address, struct image *image);

struct module_names {
	char soname[sizeof(((struct module_cell *)0)->soname)];
	char path[sizeof(((struct module_cell *)0)->path)];
};

/* For a number that module_at() or a place has given. NULL if memory was short. */
const struct module_names *module_names_of(uint32_t number);

/* Where this process last had a module, if that still is the module's place. */
bool module_base(uint32_t number, uintptr_t *base);

void image_from_loader(struct image *image, const struct dl_phdr_info *info);

/* Registers every loaded module now, while its path can still be asked for. */
void module_register_loaded(void);
