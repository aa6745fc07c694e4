/* SPDX-License-Identifier: MIT */
/*
 * What the trapper does at each kind of stop.
 *
 * Stopping at every system call would make a server several times slower. But
 * calls are how we know which signals a thread blocks (see sigtrap.c), and when a
 * library comes or goes. So a thread is watched where those are likely: as it
 * starts, in the loader, after it reaches new code, and always if its process
 * has a use for SIGTRAP.
 */
#include <sys/mman.h>
#include <sys/ptrace.h>

#include "base/bitset.h"
#include "record/traps/trapper.h"

#define CALLS_AT_START 1000
#define CALLS_IN_NEW_CODE 32

static struct space *space_of(const struct stop *stop)
{
	return thread_of(stop->thread)->process->space;
}

static struct signal_state signals_of(struct stop *stop)
{
	struct thread *thread = thread_of(stop->thread);

	return (struct signal_state){ stop->thread->id,		&stop->status, space_of(stop),
				      &thread->process->action, &thread->mask, false };
}

/* A thread that we let go on while we attach may not run until the traps are in. */
static bool may_meet_traps(const struct stop *stop)
{
	return stop->loop->phase == PHASE_ATTACHING || space_is_armed(space_of(stop));
}

static void watch(struct thread *thread, unsigned int calls)
{
	thread->calls_to_watch = MAX(thread->calls_to_watch, calls);
}

static void scan(const struct stop *stop)
{
	if (stop->loop->phase == PHASE_FOLLOWING)
		space_scan(space_of(stop), stop->thread->id, trapper_of(stop->loop)->selector);
}

static void skip_process(const struct stop *stop, const char *reason)
{
	g_autofree char *name = process_name(stop->thread->id);

	if (name)
		module_select_skip(trapper_of(stop->loop)->selector, name, reason);
}

/* A SIGTRAP that was already pending hides ours, since a thread queues only one. */
static bool is_our_trap(const struct stop *stop, const siginfo_t *info, uint64_t address,
			struct trap *trap)
{
	const struct space *space = space_of(stop);

	if (!space_find_trap(space, address, trap))
		return false;
	if (info->si_code != SI_KERNEL)
		return thread_of(stop->thread)->mask & SIGNAL_BIT(SIGTRAP) ||
		       space_holds_trap(space, address);
	/* Another thread may have had it taken out. But if it is back, the program put it there. */
	return trap->module->is_copy || !bitset_has(trap->module->removed, trap->site) ||
	       !space_holds_trap(space, address);
}

/* Its function is empty, so the thread can return by another, and the trap stays. */
static bool pass_loader(struct stop *stop)
{
	uint64_t way_out = space_vdso_code(space_of(stop), stop->thread->id).return_instruction;

	if (!way_out || !registers_jump(stop->thread->id, way_out))
		return false;
	watch(thread_of(stop->thread), CALLS_AT_START);
	scan(stop);
	return true;
}

/* A trap that stays would be taken for ever, so the program gets the signal instead. */
static bool remove_trap(struct stop *stop, struct trap trap, uint64_t address)
{
	if (space_remove_trap(space_of(stop), trap) ||
	    (space_unshare(space_of(stop), stop->thread->id, address, &stop->status) &&
	     space_remove_trap(space_of(stop), trap)))
		return true;
	skip_process(stop, "it has made its code read-only for good, with our traps in it");
	stop->signal = SIGTRAP;
	return false;
}

static void take_trap(struct stop *stop, struct trap trap, const struct registers *registers)
{
	struct thread *thread = thread_of(stop->thread);
	enum trap_result result;

	if (sites_at(trap.module->sites, trap.site)->kind == SITE_LOADER && pass_loader(stop))
		return;
	registers_jump(stop->thread->id, registers_trap_address(registers));
	if (!remove_trap(stop, trap, registers_trap_address(registers)))
		return;
	if (late_trap_note(&thread->late_trap, stop->thread->id, registers,
			   thread->process->run->due_us)) {
		trapper_of(stop->loop)->allowance--;
		return;
	}
	result = space_count_trap(space_of(stop), trap, registers);
	run_share_trap(thread->process->run, space_of(stop), registers_trap_address(registers));
	if (result == TRAP_FIRST)
		watch(thread, CALLS_IN_NEW_CODE);
	trapper_of(stop->loop)->allowance -= result == TRAP_NEW_INTERVAL;
}

/* Another thread's trap could reset the handler just as this one is about to enter it. */
static void pass_sigtrap_on(struct stop *stop, struct signal_state *state, const siginfo_t *info)
{
	tracee_hide_interruption(stop->thread->id);
	sigtrap_learn(state, SIGTRAP);
	if (state->ran_our_call || trap_action_is_default(state->action))
		return;
	thread_hold_siblings(thread_of(stop->thread), stop->loop);
	sigtrap_prepare_delivery(state, info);
	stop->must_take_signal = !state->ran_our_call && tracee_interrupt(stop->thread->id);
}

static void on_sigtrap(struct stop *stop)
{
	struct signal_state state = signals_of(stop);
	struct registers registers;
	struct trap trap;
	siginfo_t info;

	if (ptrace(PTRACE_GETSIGINFO, stop->thread->id, 0, &info) ||
	    !registers_read(stop->thread->id, &registers))
		return;
	if (is_our_trap(stop, &info, registers_trap_address(&registers), &trap)) {
		stop->signal = info.si_code == SI_KERNEL ? 0 : SIGTRAP;
		take_trap(stop, trap, &registers);
		if (stop->thread->was_unwatched)
			sigtrap_learn(&state, stop->signal);
		sigtrap_undo(&state, stop->signal);
		stop->thread->was_unwatched = false;
	} else if (may_meet_traps(stop)) {
		pass_sigtrap_on(stop, &state, &info);
	}
	if (state.ran_our_call)
		stop->signal = 0;
}

static void on_call_entry(struct stop *stop, const struct call_stop *call)
{
	const uint64_t *arguments = call->arguments;
	struct thread *thread = thread_of(stop->thread);

	thread->maps_code = call->call == CALL_MMAP && arguments[2] & PROT_EXEC &&
			    !(arguments[3] & MAP_ANONYMOUS);
	thread->sets_action = call->call == CALL_SIGACTION && (int)arguments[0] == SIGTRAP &&
			      arguments[1] &&
			      signal_action_read(&thread->new_action, space_of(stop)->memory,
						 arguments[1], call->is_32_bit);
	if (call->call == CALL_MUNMAP)
		space_forget(space_of(stop), arguments[0], arguments[1]);
}

static void on_call_exit(struct stop *stop, const struct call_stop *call)
{
	struct thread *thread = thread_of(stop->thread);

	thread->calls_to_watch -= thread->calls_to_watch > 0;
	thread->late_trap = (struct late_trap){ 0 };
	tracee_get_mask(stop->thread->id, &thread->mask);
	if (thread->sets_action && !call->failed)
		thread->process->action = thread->new_action;
	if (thread->maps_code && !call->failed)
		scan(stop);
	thread->maps_code = thread->sets_action = false;
}

static void on_call(struct stop *stop, const struct call_stop *call)
{
	(call->is_entry ? on_call_entry : on_call_exit)(stop, call);
}

static void on_exec(struct stop *stop)
{
	struct thread *thread = thread_of(stop->thread);
	struct signal_state state;

	*thread = (struct thread){ .traced = thread->traced, .process = thread->process };
	process_tree_begin_run(&trapper_of(stop->loop)->tree, thread, stop->thread->id, false);
	tracee_get_mask(stop->thread->id, &thread->mask);
	state = signals_of(stop);
	sigtrap_learn(&state, 0);
	watch(thread, CALLS_AT_START);
	if (space_of(stop)->memory < 0)
		skip_process(stop, "not readable, so if setuid, run without privileges");
	else if (thread->traced.needs_privileges)
		skip_process(stop, PRIVILEGED_REASON);
	else
		scan(stop);
}

static void on_clone(struct stop *stop, struct traced_thread *traced, uint64_t flags)
{
	struct thread *child = thread_of(traced);

	space_vdso_code(space_of(stop),
			stop->thread->id); /* the child's memory may be closed to us */
	thread_adopt(child, thread_of(stop->thread), flags);
	traced->is_awaited |= child->process->space->memory < 0 ||
			      !trap_action_is_default(&child->process->action);
	watch(child, CALLS_IN_NEW_CODE);
	if (stop->loop->phase == PHASE_LEAVING && child->process->space != space_of(stop))
		space_restore(child->process->space);
}

static void on_pause(struct stop *stop)
{
	struct signal_state state = signals_of(stop);
	struct thread *thread = thread_of(stop->thread);

	/* A stop may come between a trap and its signal, when the kernel has changed the mask. */
	if (!(thread->mask & SIGNAL_BIT(SIGTRAP)) || !thread_has_trap_pending(stop->thread->id))
		tracee_get_mask(stop->thread->id, &thread->mask);
	if (stop->loop->phase == PHASE_ATTACHING)
		trapper_of(stop->loop)->has_unknown_action |= !sigtrap_learn(&state, 0);
	else if (thread->traced.is_awaited)
		sigtrap_repair(&state); /* it may have been forked while its handler was reset */
	if (state.space->memory < 0 && space_is_armed(state.space)) {
		skip_process(stop, "forked by a process that is not dumpable");
		space_discard(state.space, stop->thread->id, &stop->status);
		tracee_interrupt(stop->thread->id);
		state.ran_our_call = true;
	}
	stop->is_in_group_stop &= !state.ran_our_call; /* it will tell of that again */
}

static bool is_watched(const struct stop *stop)
{
	const struct thread *thread = thread_of(stop->thread);

	return may_meet_traps(stop) &&
	       (thread->calls_to_watch || late_trap_may_recur(&thread->late_trap) ||
		trapper_of(stop->loop)->request->watches_all_calls ||
		!trap_action_is_default(&thread->process->action));
}

static int memory_of(const struct traced_thread *thread)
{
	return thread_of(thread)->process->space->memory;
}

const struct trace_handlers trapper_handlers = {
	.thread_size = sizeof(struct thread),
	.is_watched = is_watched,
	.on_call = on_call,
	.on_exec = on_exec,
	.on_clone = on_clone,
	.on_orphan = space_restore_from_files, /* we know nothing of the traps that it has */
	.on_pause = on_pause,
	.on_sigtrap = on_sigtrap,
	.memory_of = memory_of,
	.clear_thread = thread_clear,
};
