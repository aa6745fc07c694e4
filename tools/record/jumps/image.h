/* SPDX-License-Identifier: MIT */
/* A copy of a module's code with its jumps in place, which many processes can share. */
#pragma once

#include "record/jumps/jump-plan.h"

/* Offers one to an agent, for an executable that may be mapped, if it is worth making. */
void image_offer(struct board_server *server, struct jump_plan *plan,
		 struct board_question *question);
