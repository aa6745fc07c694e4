/* SPDX-License-Identifier: MIT */
#include "process/resumption.h"

#include <unistd.h>

#define MOST_BYTES 0x7ffff000 /* that Linux moves in one call */
#define NS_PER_S 1000000000

enum remainder { REST_OF_BUFFER, REST_OF_MS, REST_OF_TIMESPEC };

static const struct resumable {
	enum call call;
	enum remainder remainder;
	int argument; /* the timeout, or the buffer, which its size follows */
} resumables[] = {
	{ CALL_WRITE, REST_OF_BUFFER, 1 },	    { CALL_SENDTO, REST_OF_BUFFER, 1 },
	{ CALL_GETRANDOM, REST_OF_BUFFER, 0 },	    { CALL_EPOLL_WAIT, REST_OF_MS, 3 },
	{ CALL_EPOLL_PWAIT, REST_OF_MS, 3 },	    { CALL_EPOLL_PWAIT2, REST_OF_TIMESPEC, 3 },
	{ CALL_SIGTIMEDWAIT, REST_OF_TIMESPEC, 2 }, { CALL_SEMTIMEDOP, REST_OF_TIMESPEC, 3 },
};

void resumption_note_entry(struct resumption *resumption)
{
	if (resumption->state == RESUMPTION_NONE)
		*resumption = (struct resumption){ .began_us = g_get_monotonic_time() };
}

static const struct resumable *resumable_of(const struct registers *registers)
{
	enum call call = call_of(registers);

	for (size_t i = 0; i < G_N_ELEMENTS(resumables); i++)
		if (resumables[i].call == call)
			return &resumables[i];
	return NULL;
}

static bool skip_bytes(struct registers *registers, int buffer)
{
	uint64_t size = MIN(call_argument(registers, buffer + 1), MOST_BYTES);
	int64_t done = call_result(registers);

	if (done <= 0 || (uint64_t)done >= size)
		return false;
	call_set_argument(registers, buffer, call_argument(registers, buffer) + (uint64_t)done);
	call_set_argument(registers, buffer + 1, size - (uint64_t)done);
	return true;
}

static bool shorten_ms(struct registers *registers, int argument, gint64 waited_us)
{
	int32_t timeout = (int32_t)call_argument(registers, argument);

	if (timeout <= 0)
		return false;
	call_set_argument(registers, argument, (uint64_t)MAX(timeout - waited_us / 1000, 0));
	return true;
}

/* The program's own may be constant, so the call is given a copy in the free part of the stack. */
static bool shorten_timespec(struct registers *registers, int argument, gint64 waited_us,
			     int memory)
{
	uint64_t address = call_argument(registers, argument);
	uint64_t copy = registers_scratch_address(registers);
	struct timespec timeout;
	int64_t left_ns;

	if (!address ||
	    pread(memory, &timeout, sizeof(timeout), (off_t)address) != sizeof(timeout) ||
	    timeout.tv_sec > INT32_MAX)
		return false;
	left_ns = MAX(timeout.tv_sec * NS_PER_S + timeout.tv_nsec - waited_us * 1000, 0);
	timeout = (struct timespec){ left_ns / NS_PER_S, left_ns % NS_PER_S };
	call_set_argument(registers, argument, copy);
	return pwrite(memory, &timeout, sizeof(timeout), (off_t)copy) == sizeof(timeout);
}

static bool ask_for_rest(struct registers *registers, const struct resumable *call,
			 gint64 waited_us, int memory)
{
	if (call->remainder == REST_OF_BUFFER)
		return skip_bytes(registers, call->argument);
	if (call_result(registers) != -RESTART_UNLESS_HANDLED)
		return false;
	if (call->remainder == REST_OF_MS)
		return shorten_ms(registers, call->argument, waited_us);
	return shorten_timespec(registers, call->argument, waited_us, memory);
}

void resumption_begin(struct resumption *resumption, pid_t thread, int memory)
{
	gint64 now = g_get_monotonic_time();
	struct registers before, after;
	const struct resumable *call;

	if (!registers_read(thread, &before) || !(call = resumable_of(&before)))
		return;
	if (!resumption->began_us)
		resumption->began_us = now;
	after = before;
	if (!ask_for_rest(&after, call, now - resumption->began_us, memory))
		return;
	call_set_result(&after, -RESTART_UNLESS_HANDLED);
	if (!registers_write(thread, &after))
		return;
	resumption->registers = before;
	resumption->is_transfer = call->remainder == REST_OF_BUFFER;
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
