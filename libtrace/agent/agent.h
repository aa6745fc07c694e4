/* SPDX-License-Identifier: MIT */
/* What the agent's two libraries share. */
#pragma once

#include "agent/system.h"

/* Where an instruction that is displaced to this address belongs, or 0. */
EXPORT uintptr_t hotorder_agent_origin_of(uintptr_t address);
