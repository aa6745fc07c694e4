/* SPDX-License-Identifier: MIT */
/* The definition that the program would have reached without our wrapper. */
#pragma once

#include "sys/imports.h"

/* Declares a wrapper by its symbol, since libc's headers rename some and deprecate others. */
#define WRAP(type, name) EXPORT type wrap_##name __asm__(#name)

#define NEXT(name) NEXT_AS(name, #name)
#define NEXT_AS(name, symbol)                                                   \
	({                                                                      \
		static __typeof__(name) *next;                                  \
		if (!load(&next))                                               \
			store(&next, (__typeof__(name) *)imports_next(symbol)); \
		next;                                                           \
	})
