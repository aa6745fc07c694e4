/* SPDX-License-Identifier: MIT */
/*
 * AddressSanitizer's shared runtime ends the program unless it is the first library,
 * lest another take malloc from it. We define no malloc, so we take a name that it
 * passes over, as it does the vDSO's. It checks before any constructor has run.
 */
#include "sys/own-path.h"

#include "sys/image.h"

static const char *given_up;

const char *own_path(void)
{
	return given_up ? given_up : loaded_self()->l_name;
}

static void nothing(void)
{
}

/* The loader calls an indirect function's resolver once the rest of the library is relocated. */
__attribute__((used)) static void (*resolve_renamed(void))(void)
{
	static char name[] = "linux-hotorder.so";
	struct link_map *self = (struct link_map *)loaded_self();

	if (self && (loaded_library("libasan.so") || loaded_library("libclang_rt.asan"))) {
		given_up = self->l_name;
		self->l_name = name;
	}
	return nothing;
}

HIDDEN __attribute__((ifunc("resolve_renamed"))) void own_path_renamed(void);
__attribute__((used)) static void (*const reference)(void) = own_path_renamed;
