/* SPDX-License-Identifier: MIT */
#pragma once

#include "base.h"

/* One entry to a function, as a hook sees it. */
struct call {
	uintptr_t function;
	uintptr_t caller; /* the return address of the code that called the hook */
	uintptr_t site; /* the hook's own return address */
};
