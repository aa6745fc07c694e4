/* SPDX-License-Identifier: MIT */
/* Functions by their IDs. */
#pragma once

#include "api/enumerator.h"
#include "call.h"
#include "record-format.h"

hotorder_id functions_id_of(const struct call *call);
collector functions_collect;

/* The cell that counts an ID's calls, or NULL if there is no room. *known is false for "unknown".
 */
struct function_cell *functions_registered(hotorder_id id, bool *known);
