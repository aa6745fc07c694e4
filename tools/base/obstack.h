/* SPDX-License-Identifier: MIT */
/* For the many small things that are freed together: they stay close, and go in one step. */
#pragma once

#include <glib.h>
#include <obstack.h>

#define obstack_chunk_alloc g_malloc
#define obstack_chunk_free g_free
