/* SPDX-License-Identifier: MIT */
/* Reads ELF files as the loader has mapped them. Nothing here calls libc. */
#pragma once

#include <link.h>

#include "sys/base.h"

struct image {
	uintptr_t base; /* what the loader added to each link-time address */
	const char *name; /* the loader's, and empty for the executable */
	const ElfW(Phdr) *segments;
	size_t segment_count;
};

struct import {
	const char *name;
	void **slot;
};

typedef void import_visitor(const struct import *import, void *context);

bool text_starts_with(const char *text, const char *prefix);
bool text_equal(const char *a, const char *b);

bool image_from_header(struct image *image, const struct link_map *map, const void *header);
const ElfW(Phdr) *image_segment(const struct image *image, ElfW(Word) type);
bool image_holds(const struct image *image, uintptr_t address);
bool image_has_data_at(const struct image *image, uintptr_t address);
void image_extent(const struct image *image, uintptr_t *start, uintptr_t *end);
bool segment_is_code(const ElfW(Phdr) *segment);
size_t image_code_size(const struct image *image);
const char *image_soname(const struct image *image);
size_t image_build_id(const struct image *image, const uint8_t **id);
uint64_t image_code_hash(const struct image *image);
void image_visit_imports(const struct image *image, import_visitor *visit, void *context);

const struct link_map *loaded_self(void);
const struct link_map *loaded_library(const char *soname_prefix);
const void *loaded_debug_state(void); /* the loader's own r_debug, or NULL */
bool loaded_defines(const struct link_map *map, const char *name);
void *loaded_function(const struct link_map *map, const char *name);
void *loaded_variable(const struct link_map *map, const char *name);
