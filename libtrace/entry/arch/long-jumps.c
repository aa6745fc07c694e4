/* SPDX-License-Identifier: MIT */
/*
 * longjmp and its kin are passed on unchanged, once the log has ended the calls that they leave.
 * The next entry would show most of those, but not if it begins lower on the stack than they did.
 */
#include "count/log/log.h"
#include "entry/next.h"

/* glibc keeps a stack pointer there xor-ed with a secret of the thread's, and then rotated. */
#ifdef __x86_64__
enum { SAVED_STACK = 6, SECRET = 6, ROTATION = 17 };
#else
enum { SAVED_STACK = 4, SECRET = 6, ROTATION = 9 };
#endif

typedef void jump_call(const uintptr_t *buffer, int value);

static void note_jump(const uintptr_t *buffer)
{
	const uintptr_t saved = buffer[SAVED_STACK];
	const uintptr_t *thread = __builtin_thread_pointer();
	const struct call call = {
		.function = CALL_BY_JUMP,
		.site = (uintptr_t)__builtin_frame_address(0),
		.stack = (saved >> ROTATION | saved << (8 * sizeof(saved) - ROTATION)) ^
			 thread[SECRET],
	};

	log_leave(&call);
}

#define WRAP_JUMP(name)                                      \
	WRAP(jump_call, name);                               \
	void wrap_##name(const uintptr_t *buffer, int value) \
	{                                                    \
		if (log_is_on())                             \
			note_jump(buffer);                   \
		NEXT_AS(wrap_##name, #name)(buffer, value);  \
	}

WRAP_JUMP(longjmp)
WRAP_JUMP(_longjmp)
WRAP_JUMP(siglongjmp)
WRAP_JUMP(__longjmp_chk)
