/* SPDX-License-Identifier: MIT */
/*
 * What every hook and stub does when its fast path misses. The quick steps
 * leave errno and vector registers alone.
 * If one returns false, the slow step must follow.
 */
#pragma once

#include "count/call.h"
#include "hotorder.h"

bool dispatch_enter_quickly(const struct call *call);
void dispatch_enter_slowly(const struct call *call, const struct call_details *details);

/* For a leave or a tailcall, and only while the gate has one of GATE_WANTS_LEAVES. */
bool dispatch_leave_quickly(enum hotorder_event event, const struct call *call);
void dispatch_leave_slowly(enum hotorder_event event, const struct call *call,
			   const struct call_details *details);
