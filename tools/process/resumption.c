/* SPDX-License-Identifier: MIT */
#include "process/resumption.h"

#include "process/remainder.h"

void resumption_note_entry(struct resumption *resumption)
{
	if (resumption->state == RESUMPTION_NONE)
		*resumption = (struct resumption){ .began_us = g_get_monotonic_time() };
}

void resumption_begin(struct resumption *resumption, pid_t thread, int memory)
{
	gint64 now = g_get_monotonic_time();
	struct remainder rest;
	struct registers own;
	bool is_transfer;

	if (!remainder_init(&rest, thread, memory))
		return;
	own = rest.registers;
	if (!resumption->began_us)
		resumption->began_us = now;
	is_transfer = call_result(&own) > 0;
	if (is_transfer ? !remainder_of_transfer(&rest) :
			  !remainder_of_wait(&rest, now - resumption->began_us))
		return;
	call_set_result(&rest.registers, -RESTART_UNLESS_HANDLED);
	if (!registers_write(thread, &rest.registers))
		return;
	resumption->registers = own;
	resumption->is_transfer = is_transfer;
	resumption->state = RESUMPTION_SET;
	resumption->may_recur = true;
}

/* What has been moved is the result of a transfer, whatever stopped the rest. */
static void add_result(struct resumption *resumption, pid_t thread)
{
	struct registers now;
	int64_t result;

	if (!registers_read(thread, &now))
		return;
	result = call_result(&now);
	if (resumption->is_transfer)
		result = call_result(&resumption->registers) + MAX(result, 0);
	call_set_result(&resumption->registers, result);
}

void resumption_settle(struct resumption *resumption, pid_t thread, bool is_call_stop)
{
	if (resumption->state == RESUMPTION_NONE)
		return;
	if (resumption->state == RESUMPTION_SET && is_call_stop) {
		resumption->state = RESUMPTION_ENTERED;
		return;
	}
	if (resumption->state == RESUMPTION_ENTERED)
		add_result(resumption, thread);
	registers_write(thread, &resumption->registers);
	resumption->state = RESUMPTION_NONE;
}
