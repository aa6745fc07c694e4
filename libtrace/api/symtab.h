/* SPDX-License-Identifier: MIT */
/* A module's own symbol table, read from its file when it is first asked for. */
#pragma once

#include "sys/image.h"

struct symtab_function {
	const char *name;
	uintptr_t start;
	size_t size;
};

/* The function that holds an address. With whole, a cold part gives its function instead. */
bool symtab_find(const struct image *image, uint32_t number, uintptr_t address, bool whole,
		 struct symtab_function *function);
