/* SPDX-License-Identifier: MIT */
/* Functions by their IDs. */
#pragma once

#include "api/enumerator.h"
#include "count/call.h"

hotorder_id functions_id_of(const struct call *call);
collector functions_collect;
