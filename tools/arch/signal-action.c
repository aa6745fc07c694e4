/* SPDX-License-Identifier: MIT */
#include "arch/signal-action.h"

#include <unistd.h>

/* As the kernel has it for i386. For x86-64 it is a signal_action. */
struct narrow_action {
	uint32_t handler, flags, restorer, mask[2];
};

bool signal_action_read(struct signal_action *action, int memory, uint64_t address, bool is_32_bit)
{
	struct narrow_action narrow;

	if (!is_32_bit)
		return pread(memory, action, sizeof(*action), (off_t)address) == sizeof(*action);
	if (pread(memory, &narrow, sizeof(narrow), (off_t)address) != sizeof(narrow))
		return false;
	*action = (struct signal_action){ narrow.handler, narrow.flags, narrow.restorer,
					  narrow.mask[0] | (uint64_t)narrow.mask[1] << 32 };
	return true;
}

bool signal_action_write(const struct signal_action *action, int memory, uint64_t address,
			 bool is_32_bit)
{
	struct narrow_action narrow = { (uint32_t)action->handler,
					(uint32_t)action->flags,
					(uint32_t)action->restorer,
					{ (uint32_t)action->mask,
					  (uint32_t)(action->mask >> 32) } };

	return (is_32_bit ? pwrite(memory, &narrow, sizeof(narrow), (off_t)address) :
			    pwrite(memory, action, sizeof(*action), (off_t)address)) > 0;
}
