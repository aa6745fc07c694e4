/* SPDX-License-Identifier: MIT */
/* Turns addresses into places: a module of the record, and an offset in it. */
#pragma once

#include "call.h"
#include "image.h"

/* Fills in an edge's key. Returns 0, -ENOENT if the site is in no module, or -ENOSPC. */
int module_place_call(const struct call *call, uint64_t places[3]);

/* Drops what is cached by address, which dlclose is about to make, or has made, untrue. */
void module_forget_addresses(void);

void image_from_loader(struct image *image, const struct dl_phdr_info *info);

/* Registers every loaded module now, while its path can still be asked for. */
void module_register_loaded(void);
