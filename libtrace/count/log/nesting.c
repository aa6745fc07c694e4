/* SPDX-License-Identifier: MIT */
/*
 * Entries and exits do not pair up: longjmp and exceptions skip exits, -mfentry
 * has none, and a signal handler or a coroutine may run on another stack. But a
 * machine frame reaches from the stack pointer up to its return address, and no
 * open call of the same stack can lie in or below that. So each entry shows
 * which calls have ended.
 *
 * A wrong guess here changes a depth in the log, never a count. Nothing is read
 * from a page that is not known to be mapped.
 */
#include "count/log/nesting.h"

#include <signal.h>

#include "stream-format.h"
#include "sys/process.h"

#define PAGE_OF(address) ((uintptr_t)(address) / 4096)
#define MAX_FRAME_BYTES (64 << 10)
#define MAX_PROLOGUE_BYTES 256
#define OTHER_STACK_DISTANCE (1 << 20)
#define CHECKED_FRAMES 8
#define SEARCHED_FRAMES 256
#define SEARCHED_STACK_BYTES (8 << 20)
#define LEAST_COROUTINE_BYTES 2048
#define HOOK_CALL_BYTES 16 /* a function's own `stack` is less far below its stack pointer */

/* The depth of the latest frame that lay above its parent, and so on another stack. */
static THREAD_LOCAL uint32_t switched_at;

static bool starts_stack(const struct frame *frame)
{
	return frame->stack > frame[-1].stack;
}

static bool can_read(uintptr_t address, uintptr_t known)
{
	return PAGE_OF(address) == PAGE_OF(known) ||
	       (!process_is_sandboxed() && process_can_read((const void *)address));
}

/* Where the return address lies. A stale copy or a huge frame makes that too low, never too high.
 */
static uintptr_t end_of_frame(const struct call *call)
{
	uintptr_t first = call->stack + sizeof(uintptr_t);

	if (!CALLS_PUSH_RETURN_ADDRESS || call->function == CALL_BY_SITE)
		return first;
	for (uintptr_t at = first;
	     at - first < MAX_FRAME_BYTES && can_read(at, at - sizeof(uintptr_t));
	     at += sizeof(uintptr_t))
		if (*(const uintptr_t *)at == call->caller)
			return at;
	return first;
}

static bool starts_function(const struct call *call)
{
	return call->site - call->function < MAX_PROLOGUE_BYTES;
}

static bool shares_machine_frame(const struct frame *frame, const struct call *call)
{
	return call->function != CALL_BY_SITE && frame->stack >= call->stack &&
	       frame->marks.caller == (uint32_t)call->caller;
}

/*
 * The frame at `depth` returns to where the call does, from the same place. The
 * call is an inlined part of it, unless it shows that the frame has ended: by
 * being an entry that was made there before, or the start of another function.
 */
static uint32_t holder_depth(const struct frame *frames, uint32_t depth, const struct call *call,
			     uint32_t code)
{
	for (uint32_t at = depth;; at--) {
		if (frames[at].marks.code == code)
			return at - 1;
		if (at > 1 && frames[at - 1].stack == frames[at].stack)
			continue;
		return starts_function(call) && frames[at].marks.starts_function &&
				       call->site - call->function <
					       call->site - frames[at].function ?
			       at - 1 :
			       depth;
	}
}

static uint32_t first_above(const struct frame *frames, uint32_t depth, const struct call *call,
			    uintptr_t end)
{
	while (depth && frames[depth].stack < end && !shares_machine_frame(&frames[depth], call))
		if (starts_stack(&frames[depth--]))
			break;
	return depth;
}

/* After a jump from a higher stack, a frame of the older one lies between us and the top. */
static uint32_t leave_higher_stack(const struct frame *frames, uint32_t depth,
				   const struct call *call, uintptr_t end)
{
	uint32_t start = switched_at, older;

	if (!start || start > depth || !starts_stack(&frames[start]))
		return depth;
	older = first_above(frames, start - 1, call, end);
	return frames[older].stack >= call->stack && frames[older].stack < frames[depth].stack ?
		       older :
		       depth;
}

/* A thread's own variables lie just above its stack, unless it is the first. */
static bool is_above_own_stack(const struct frame *outermost, const struct call *call)
{
	const uintptr_t variables = (uintptr_t)&switched_at;

	return call->stack - outermost->stack > OTHER_STACK_DISTANCE ||
	       (outermost->stack < variables && variables < call->stack);
}

static bool holds_return_address(uintptr_t at, const struct frame *frame)
{
	return (uint32_t)(*(const uintptr_t *)at) == frame->marks.caller;
}

/* Only the first thread's stack is searched: past any other lies what may be unmapped meanwhile. */
static bool has_return_address_above(const struct frame *frame, uintptr_t start)
{
	static THREAD_LOCAL uintptr_t found;
	const uintptr_t top = (uintptr_t)__libc_stack_end;
	const uintptr_t limit = frame[-1].stack < top ? frame[-1].stack : top;

	if (top - start > SEARCHED_STACK_BYTES)
		return false;
	if (found >= start && found <= limit && can_read(found, start) &&
	    holds_return_address(found, frame))
		return true;
	for (uintptr_t at = start; at <= limit && can_read(at, at - sizeof(at)); at += sizeof(at)) {
		if (holds_return_address(at, frame)) {
			found = at;
			return true;
		}
	}
	return false;
}

/* A coroutine's stack may be an array in an open call, whose return address is then above it. */
static bool is_inside_frame(const struct frame *frame, const struct call *call, uintptr_t end)
{
	if (!CALLS_PUSH_RETURN_ADDRESS || frame->marks.kind == FRAME_BY_SITE ||
	    frame->marks.caller == (uint32_t)call->caller ||
	    call->stack - frame->stack < LEAST_COROUTINE_BYTES)
		return false;
	if (frame->marks.kind != FRAME_DIRECT)
		return has_return_address_above(frame, end);
	return can_read(frame[-1].stack, end) && holds_return_address(frame[-1].stack, frame);
}

/* The frames above `kept` lie below us. Is that only because we are on another stack? */
static bool has_switched_stack(const struct frame *frames, uint32_t depth, uint32_t kept,
			       const struct call *call, uintptr_t end)
{
	stack_t stack;

	if (kept == depth || frames[kept + 1].stack >= call->stack || frames[kept].stack == end ||
	    shares_machine_frame(&frames[kept], call))
		return false;
	if ((!kept && is_above_own_stack(&frames[1], call)) ||
	    is_inside_frame(&frames[kept + 1], call, end))
		return true;
	return !process_is_sandboxed() && !sigaltstack(NULL, &stack) &&
	       stack.ss_flags & SS_ONSTACK &&
	       frames[depth].stack - (uintptr_t)stack.ss_sp >= stack.ss_size;
}

/* Code that is not instrumented may have been called since, over the frames that have ended. */
static uint32_t drop_overwritten(const struct frame *frames, uint32_t depth, uintptr_t known)
{
	uint32_t kept = depth;

	for (uint32_t at = depth; at && kept - at < CHECKED_FRAMES; at--) {
		uintptr_t slot = frames[at].marks.kind == FRAME_DIRECT ?
					 frames[at - 1].stack :
					 frames[at].stack + sizeof(uintptr_t);

		if (frames[at].marks.kind != FRAME_DIRECT && frames[at].marks.kind != FRAME_BY_SITE)
			continue;
		if (!can_read(slot, known))
			break;
		known = slot;
		if (!holds_return_address(slot, &frames[at]))
			kept = at - 1;
	}
	return kept;
}

static uint32_t parent_depth(const struct frame *frames, uint32_t depth, const struct call *call,
			     const struct log_note *note, uintptr_t end)
{
	uint32_t kept;

	depth = leave_higher_stack(frames, depth, call, end);
	kept = first_above(frames, depth, call, end);
	if (has_switched_stack(frames, depth, kept, call, end))
		return depth;
	if (kept && frames[kept].stack < end && shares_machine_frame(&frames[kept], call))
		return holder_depth(frames, kept, call, WORD_CODE(note->word));
	if (frames[kept].stack == end ||
	    note->parent - frame_as_parent(&frames[kept], call->stack) <= PARENT_LENDS_STACK)
		return kept;
	return drop_overwritten(frames, kept, call->stack);
}

static enum frame_kind kind_under(const struct frame *parent, const struct call *call,
				  uintptr_t end)
{
	if (call->function == CALL_BY_ID)
		return FRAME_BY_ID;
	if (call->function == CALL_BY_SITE)
		return FRAME_BY_SITE;
	if (parent->stack < end && shares_machine_frame(parent, call))
		return FRAME_INLINED;
	return parent->stack == end ? FRAME_DIRECT : FRAME_INDIRECT;
}

uint32_t nesting_enter(const struct frame *frames, uint32_t depth, const struct call *call,
		       struct log_note *note, struct frame *frame)
{
	uintptr_t end = call->function == CALL_BY_ID ? 0 : end_of_frame(call), stack;
	uint32_t kept = end ? parent_depth(frames, depth, call, note, end) : depth;
	const struct frame *parent = &frames[kept];
	enum frame_kind kind = kind_under(parent, call, end);

	stack = kind == FRAME_INLINED || kind == FRAME_BY_ID ? parent->stack : call->stack;
	if (stack > parent->stack)
		switched_at = kept + 1;
	/* Only the slow path may put a frame on another stack, since it has to note that. */
	note->parent = stack > parent->stack ? 0 : frame_as_parent(parent, call->stack);
	note->parent += stack != call->stack ? PARENT_LENDS_STACK : 0;
	note->marks = (struct frame_marks){ (uint32_t)call->caller, WORD_CODE(note->word), kind,
					    starts_function(call) };
	*frame = (struct frame){ stack, kind == FRAME_BY_ID ? call->site : call->function,
				 note->marks };
	return kept;
}

static bool is_left_by(const struct frame *frame, const struct call *call)
{
	if (call->function == CALL_BY_ID)
		return frame->marks.kind == FRAME_BY_ID && frame->function == call->site;
	if (call->function == CALL_BY_SITE)
		return frame->marks.kind == FRAME_BY_SITE && frame->stack == call->stack;
	return frame->marks.kind != FRAME_BY_ID && frame->function == call->function;
}

/* A hook that is called first of all has no frame below it, which leaves less of a margin. */
static bool is_jumped_over(const struct frame *frame, uintptr_t stack)
{
	return frame->stack + (frame->marks.kind == FRAME_BY_SITE ? 0 : HOOK_CALL_BYTES) < stack;
}

/* A jump that would end them all may be to a coroutine. The next entry tells. */
static uint32_t depth_after_jump(const struct frame *frames, uint32_t depth,
				 const struct call *jump)
{
	const bool goes_down = jump->stack < jump->site;
	uint32_t kept = depth;

	if (goes_down && switched_at && switched_at <= depth && starts_stack(&frames[switched_at]))
		kept = switched_at - 1;
	while (kept && is_jumped_over(&frames[kept], jump->stack))
		if (starts_stack(&frames[kept--]))
			break;
	if (kept < depth && frames[kept].stack > jump->stack + HOOK_CALL_BYTES &&
	    is_inside_frame(&frames[kept + 1], jump, jump->stack))
		return depth;
	return kept ? kept : depth;
}

uint32_t nesting_leave(const struct frame *frames, uint32_t depth, const struct call *call)
{
	uint32_t found = depth, searched = 0;

	if (call->function == CALL_BY_JUMP)
		return depth_after_jump(frames, depth, call);
	while (found && !is_left_by(&frames[found], call)) {
		searched += call->function != CALL_BY_ID && frames[found].stack > call->stack;
		found = searched < SEARCHED_FRAMES ? found - 1 : 0;
	}
	/* Some code calls _pexit before its epilogue. */
	if (!found)
		return depth - (call->function == CALL_BY_SITE &&
				frames[depth].marks.kind == FRAME_BY_SITE);
	/* In a recursion, the inner calls may have been jumped over. */
	for (uint32_t at = found - 1;
	     call->function != CALL_BY_ID && at && frames[at].stack <= call->stack &&
	     !starts_stack(&frames[at + 1]);
	     at--)
		if (frames[at].stack > frames[found].stack && is_left_by(&frames[at], call))
			found = at;
	return found - 1;
}
