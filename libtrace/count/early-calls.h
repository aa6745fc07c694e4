/* SPDX-License-Identifier: MIT */
/* Holds the calls that ifunc resolvers make while the loader is still relocating. */
#pragma once

#include "count/call.h"

/* True until we are relocated and TLS is set up. Until then, only early_keep() may be called. */
bool early_phase(void);
void early_keep(const struct call *call);

bool early_has_calls(void);
void early_replay(void);
