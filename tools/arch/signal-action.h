/* SPDX-License-Identifier: MIT */
/* The argument of rt_sigaction(), in the memory of another process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* All 0 is the default. */
struct signal_action {
	uint64_t handler, flags, restorer, mask;
};

bool signal_action_read(struct signal_action *action, int memory, uint64_t address, bool is_32_bit);
bool signal_action_write(const struct signal_action *action, int memory, uint64_t address,
			 bool is_32_bit);
