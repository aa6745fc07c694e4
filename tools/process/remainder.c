/* SPDX-License-Identifier: MIT */
/* The program's own arguments may be constant, so the call is given copies on its stack. */
#include "process/remainder.h"

#include <limits.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "arch/way-back.h"

#define MOST_BYTES 0x7ffff000 /* that Linux moves in one call */
#define NS_PER_S 1000000000
#define IPC_SEMTIMEDOP 4

enum { RING_FLAGS = 3, RING_EXTRAS = 4 }; /* arguments of io_uring_enter */
enum { RING_HAS_EXTRAS = 8, RING_TIME_IS_ABSOLUTE = 32, RING_EXTRAS_ARE_REGISTERED = 64 };

/* The words of a struct msghdr. */
enum {
	MESSAGE_VECTOR = 2,
	MESSAGE_COUNT,
	MESSAGE_CONTROL,
	MESSAGE_CONTROL_BYTES,
	MESSAGE_WORDS = 7
};

bool remainder_init(struct remainder *remainder, pid_t thread, int memory)
{
	*remainder = (struct remainder){ .thread = thread, .memory = memory };
	if (!registers_read(thread, &remainder->registers))
		return false;
	remainder->top = registers_scratch_address(&remainder->registers);
	return call_is_in_progress(&remainder->registers);
}

static uint64_t argument(const struct remainder *remainder, int index)
{
	return call_argument(&remainder->registers, index);
}

static bool read_words(const struct remainder *remainder, uint64_t address, size_t word_bytes,
		       uint64_t *words, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		words[i] = 0;
		if (pread(remainder->memory, &words[i], word_bytes,
			  (off_t)(address + i * word_bytes)) != (ssize_t)word_bytes)
			return false;
	}
	return true;
}

/* They then begin at the remainder's top. */
static bool push_words(struct remainder *remainder, size_t word_bytes, const uint64_t *words,
		       size_t count)
{
	return stack_push_words(remainder->memory, &remainder->top, word_bytes, words, count);
}

static bool lower_size(struct remainder *remainder, int index)
{
	uint64_t size = MIN(argument(remainder, index), MOST_BYTES);
	uint64_t done = (uint64_t)call_result(&remainder->registers);

	call_set_argument(&remainder->registers, index, size - done);
	return done < size;
}

static bool skip_in_buffer(struct remainder *remainder, int buffer)
{
	call_set_argument(&remainder->registers, buffer,
			  argument(remainder, buffer) +
				  (uint64_t)call_result(&remainder->registers));
	return lower_size(remainder, buffer + 1);
}

/* Changes the address and the count of some struct iovec. */
static bool skip_in_vector(struct remainder *remainder, uint64_t *address, uint64_t *count)
{
	const size_t word = registers_word_bytes(&remainder->registers);
	uint64_t done = (uint64_t)call_result(&remainder->registers), words[2 * IOV_MAX] = { 0 };
	uint64_t *next = words;

	if (*count > IOV_MAX || done >= MOST_BYTES ||
	    !read_words(remainder, *address, word, words, 2 * *count))
		return false;
	for (; *count && done >= next[1]; next += 2, --*count)
		done -= next[1];
	if (!*count)
		return false;
	next[0] += done;
	next[1] -= done;
	*address = remainder->top - 2 * *count * word;
	return push_words(remainder, word, next, 2 * *count);
}

static bool skip_in_pieces(struct remainder *remainder)
{
	uint64_t address = argument(remainder, 1), count = argument(remainder, 2);

	if (!skip_in_vector(remainder, &address, &count))
		return false;
	call_set_argument(&remainder->registers, 1, address);
	call_set_argument(&remainder->registers, 2, count);
	return true;
}

/* Control data has gone out with the first byte. What may come in with the rest would be lost. */
static bool skip_in_message(struct remainder *remainder, bool is_received)
{
	const size_t word = registers_word_bytes(&remainder->registers);
	uint64_t message[MESSAGE_WORDS];

	if (!read_words(remainder, argument(remainder, 1), word, message, MESSAGE_WORDS) ||
	    (is_received && message[MESSAGE_CONTROL]) ||
	    !skip_in_vector(remainder, &message[MESSAGE_VECTOR], &message[MESSAGE_COUNT]))
		return false;
	message[MESSAGE_CONTROL] = message[MESSAGE_CONTROL_BYTES] = 0;
	if (!push_words(remainder, word, message, MESSAGE_WORDS))
		return false;
	call_set_argument(&remainder->registers, 1, remainder->top);
	return true;
}

/* On a socket of datagrams, a short one is whole. */
static bool waits_for_all(const struct remainder *remainder, int flags)
{
	static const char *const streams[] = { "TCP",	  "TCPv6",	 "MPTCP",
					       "MPTCPv6", "UNIX-STREAM", NULL };
	g_autofree char *path =
		g_strdup_printf("/proc/%d/fd/%d", remainder->thread, (int)argument(remainder, 0));
	char protocol[32] = "";

	return (argument(remainder, flags) & (MSG_WAITALL | MSG_PEEK | MSG_OOB | MSG_ERRQUEUE)) ==
		       MSG_WAITALL &&
	       getxattr(path, "system.sockprotoname", protocol, sizeof(protocol) - 1) > 0 &&
	       g_strv_contains(streams, protocol);
}

bool remainder_of_transfer(struct remainder *remainder)
{
	call_unwrap(&remainder->registers, remainder->memory);
	switch (call_result(&remainder->registers) > 0 ? call_of(&remainder->registers) :
							 CALL_OTHER) {
	case CALL_GETRANDOM:
		return skip_in_buffer(remainder, 0);
	case CALL_SENDTO:
	case CALL_WRITE:
		return skip_in_buffer(remainder, 1);
	case CALL_RECVFROM:
		return waits_for_all(remainder, 3) && skip_in_buffer(remainder, 1);
	case CALL_SENDFILE:
	case CALL_SENDFILE_32:
		return lower_size(remainder, 3); /* the kernel has moved the offset on */
	case CALL_WRITEV:
		return skip_in_pieces(remainder);
	case CALL_SENDMSG:
		return skip_in_message(remainder, false);
	case CALL_RECVMSG:
		return waits_for_all(remainder, 2) && skip_in_message(remainder, true);
	default:
		return false;
	}
}

static bool shorten_ms(struct remainder *remainder, int index, gint64 waited_us)
{
	int32_t timeout = (int32_t)argument(remainder, index);

	call_set_argument(&remainder->registers, index,
			  (uint64_t)MAX(timeout - waited_us / 1000, 0));
	return timeout > 0;
}

/* Leaves what is left of a struct timespec at the remainder's top. */
static bool push_time_left(struct remainder *remainder, uint64_t address, size_t field_bytes,
			   gint64 waited_us)
{
	uint64_t time[2];
	int64_t left_ns;

	if (!address || !read_words(remainder, address, field_bytes, time, 2) ||
	    time[0] > INT32_MAX)
		return false;
	left_ns = MAX((int64_t)time[0] * NS_PER_S + (uint32_t)time[1] - waited_us * 1000, 0);
	time[0] = (uint64_t)(left_ns / NS_PER_S);
	time[1] = (uint64_t)(left_ns % NS_PER_S);
	return push_words(remainder, field_bytes, time, 2);
}

static bool shorten_time(struct remainder *remainder, int index, size_t field_bytes,
			 gint64 waited_us)
{
	if (!push_time_left(remainder, argument(remainder, index), field_bytes, waited_us))
		return false;
	call_set_argument(&remainder->registers, index, remainder->top);
	return true;
}

/* The timeout's address is the last member of a struct io_uring_getevents_arg. */
static bool shorten_ring_time(struct remainder *remainder, gint64 waited_us)
{
	const uint64_t ways = RING_HAS_EXTRAS | RING_TIME_IS_ABSOLUTE | RING_EXTRAS_ARE_REGISTERED;
	uint64_t extras[3];

	if ((argument(remainder, RING_FLAGS) & ways) != RING_HAS_EXTRAS ||
	    !read_words(remainder, argument(remainder, RING_EXTRAS), sizeof(uint64_t), extras, 3) ||
	    !push_time_left(remainder, extras[2], sizeof(uint64_t), waited_us))
		return false;
	extras[2] = remainder->top;
	if (!push_words(remainder, sizeof(uint64_t), extras, 3))
		return false;
	call_set_argument(&remainder->registers, RING_EXTRAS, remainder->top);
	return true;
}

bool remainder_of_wait(struct remainder *remainder, gint64 waited_us)
{
	const struct registers *registers = &remainder->registers;
	const size_t word = registers_word_bytes(registers), wide = sizeof(uint64_t);

	switch (call_result(registers) == -RESTART_UNLESS_HANDLED ? call_of(registers) :
								    CALL_OTHER) {
	case CALL_EPOLL_PWAIT:
	case CALL_EPOLL_WAIT:
		return shorten_ms(remainder, 3, waited_us);
	case CALL_EPOLL_PWAIT2:
	case CALL_SEMTIMEDOP:
		return shorten_time(remainder, 3, wide, waited_us);
	case CALL_SIGTIMEDWAIT:
		return shorten_time(remainder, 2, wide, waited_us);
	case CALL_SIGTIMEDWAIT_TIME32:
		return shorten_time(remainder, 2, word, waited_us);
	case CALL_IO_GETEVENTS:
		return shorten_time(remainder, 4, word, waited_us);
	case CALL_IO_PGETEVENTS:
		return shorten_time(remainder, 4, wide, waited_us);
	case CALL_IO_URING_ENTER:
		return shorten_ring_time(remainder, waited_us);
	case CALL_IPC:
		return (uint16_t)argument(remainder, 0) == IPC_SEMTIMEDOP &&
		       shorten_time(remainder, 5, word, waited_us);
	default:
		return false;
	}
}
