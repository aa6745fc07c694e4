/* SPDX-License-Identifier: MIT */
/* cmocka, with the headers that it needs first. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#undef fail /* the tool has its own */

#define TEST(name) static void name(void **state __attribute__((unused)))
