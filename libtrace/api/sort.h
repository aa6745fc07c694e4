/* SPDX-License-Identifier: MIT */
#pragma once

#include "sys/base.h"

/* Sorts words by their keys, or by value if key is NULL. qsort would call the program's malloc. */
void sort_words(uintptr_t *words, size_t count, uintptr_t (*key)(uintptr_t word));
