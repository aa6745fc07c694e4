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
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bitset.h"
#include "elf/program.h"
#include "record/traps/trapper.h"

#define CALLS_AT_START 1000
#define CALLS_IN_NEW_CODE 32
#define HOLD_US (2 * G_USEC_PER_SEC)

struct stop {
	struct trapper *trapper;
	struct thread *thread;
	int status; /* replaced by later news, if the thread is killed while it works for us */
	int signal; /* to give it */
	bool is_in_group_stop, is_let_go;
	bool must_take_signal; /* before any other thread goes on */
};

static struct space *space_of(const struct stop *stop)
{
	return stop->thread->process->space;
}

static struct signal_state signals_of(struct stop *stop)
{
	struct thread *thread = stop->thread;

	return (struct signal_state){ thread->id,     &stop->status,
				      space_of(stop), &thread->process->action,
				      &thread->mask,  false };
}

static void watch(struct thread *thread, unsigned int calls)
{
	thread->calls_to_watch = MAX(thread->calls_to_watch, calls);
}

static void scan(const struct stop *stop)
{
	if (stop->trapper->phase == PHASE_RECORDING)
		space_scan(space_of(stop), stop->thread->id, stop->trapper->selector);
}

static void skip_process(const struct stop *stop, const char *reason)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/comm", stop->thread->id), *name = NULL;

	if (g_file_get_contents(path, &name, NULL, NULL))
		module_select_skip(stop->trapper->selector, g_strchomp(name), reason);
}

/* A SIGTRAP that was already pending hides ours, since a thread queues only one. */
static bool is_our_trap(const struct stop *stop, const siginfo_t *info, uint64_t address,
			struct trap *trap)
{
	const struct space *space = space_of(stop);

	if (!space_find_trap(space, address, trap))
		return false;
	if (info->si_code != SI_KERNEL)
		return stop->thread->mask & SIGNAL_BIT(SIGTRAP) || space_holds_trap(space, address);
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
	watch(stop->thread, CALLS_AT_START);
	scan(stop);
	return true;
}

static void take_trap(struct stop *stop, struct trap trap, const struct registers *registers)
{
	struct thread *thread = stop->thread;
	enum trap_result result;

	if (sites_at(trap.module->sites, trap.site)->kind == SITE_LOADER && pass_loader(stop))
		return;
	registers_jump(thread->id, registers_trap_address(registers));
	space_remove_trap(space_of(stop), trap);
	if (late_trap_note(&thread->late_trap, thread->id, registers,
			   thread->process->run->due_us)) {
		stop->trapper->allowance--;
		return;
	}
	result = space_count_trap(space_of(stop), trap, registers);
	run_share_trap(thread->process->run, space_of(stop), registers_trap_address(registers));
	if (result == TRAP_FIRST)
		watch(thread, CALLS_IN_NEW_CODE);
	stop->trapper->allowance -= result == TRAP_NEW_INTERVAL;
}

/* Another thread's trap could reset the handler just as this one is about to enter it. */
static void pass_sigtrap_on(struct stop *stop, struct signal_state *state, const siginfo_t *info)
{
	tracee_hide_interruption(stop->thread->id);
	sigtrap_learn(state, SIGTRAP);
	if (state->ran_our_call || trap_action_is_default(state->action))
		return;
	process_tree_hold_siblings(&stop->trapper->tree, stop->thread);
	sigtrap_prepare_delivery(state, info);
	stop->must_take_signal =
		!state->ran_our_call && !ptrace(PTRACE_INTERRUPT, stop->thread->id, 0, 0);
}

static void on_sigtrap(struct stop *stop)
{
	struct signal_state state = signals_of(stop);
	struct thread *thread = stop->thread;
	struct registers registers;
	struct trap trap;
	siginfo_t info;

	if (ptrace(PTRACE_GETSIGINFO, thread->id, 0, &info) ||
	    !registers_read(thread->id, &registers))
		return;
	if (is_our_trap(stop, &info, registers_trap_address(&registers), &trap)) {
		stop->signal = info.si_code == SI_KERNEL ? 0 : SIGTRAP;
		take_trap(stop, trap, &registers);
		if (thread->was_unwatched)
			sigtrap_learn(&state, stop->signal);
		sigtrap_undo(&state, stop->signal);
		thread->was_unwatched = false;
	} else if (space_is_armed(state.space)) {
		pass_sigtrap_on(stop, &state, &info);
	}
	if (state.ran_our_call)
		stop->signal = 0;
}

/* The signal is dropped here, so that no handler can begin in the middle of a resumed call. */
static void on_other_signal(struct stop *stop)
{
	struct thread *thread = stop->thread;

	tracee_hide_interruption(thread->id);
	/* These two come from a write that has failed, and would come again. */
	if (stop->signal == SIGPIPE || stop->signal == SIGXFSZ)
		return;
	if (stop->trapper->phase != PHASE_RECORDING || !thread_ignores(thread->id, stop->signal))
		return;
	stop->signal = 0;
	resumption_begin(&thread->resumption, thread->id, space_of(stop)->memory);
}

static void on_call_entry(struct stop *stop, const struct call_stop *call)
{
	const uint64_t *arguments = call->arguments;
	struct thread *thread = stop->thread;

	resumption_note_entry(&thread->resumption);
	thread->maps_code = call->call == CALL_MMAP && arguments[2] & PROT_EXEC &&
			    !(arguments[3] & MAP_ANONYMOUS) &&
			    stop->trapper->request->selection.modules;
	thread->sets_action = call->call == CALL_SIGACTION && (int)arguments[0] == SIGTRAP &&
			      arguments[1] &&
			      signal_action_read(&thread->new_action, space_of(stop)->memory,
						 arguments[1], call->is_32_bit);
	if (call->call == CALL_MUNMAP)
		space_forget(space_of(stop), arguments[0], arguments[1]);
}

/* A traced exec grants no privileges, so the thread makes it again as we let go. */
static void repeat_exec(struct stop *stop)
{
	g_autofree char *link = g_strdup_printf("/proc/%d/exe", stop->thread->id);
	g_autofree char *target = g_file_read_link(link, NULL);
	const char *path = target && !access(target, X_OK) ? target : "/proc/self/exe";
	struct space *space = space_of(stop);
	g_auto(MemoryMap) map = { 0 };
	struct registers at;
	uint64_t word, count = 0, name;

	if (!registers_read(stop->thread->id, &at) ||
	    !memory_map_read(&map, stop->thread->id, NULL))
		return;
	space->vdso = map.vdso;
	word = registers_word_bytes(&at);
	name = registers_stack(&at) - strlen(path) - 1;
	stop->is_let_go = pread(space->memory, &count, word, (off_t)registers_stack(&at)) > 0 &&
			  pwrite(space->memory, path, strlen(path) + 1, (off_t)name) > 0 &&
			  tracee_divert(stop->thread->id, space_vdso_code(space, stop->thread->id),
					&(struct injected_call){
						CALL_EXECVE,
						{ name, registers_stack(&at) + word,
						  registers_stack(&at) + (count + 2) * word } });
}

static void on_call_exit(struct stop *stop, const struct call_stop *call)
{
	struct thread *thread = stop->thread;

	thread->calls_to_watch -= thread->calls_to_watch > 0;
	thread->late_trap = (struct late_trap){ 0 };
	tracee_get_mask(thread->id, &thread->mask);
	if (thread->sets_action && !call->failed)
		thread->process->action = thread->new_action;
	if (thread->maps_code && !call->failed)
		scan(stop);
	if (thread->needs_privileges)
		repeat_exec(stop);
	if (thread->is_awaited)
		tracee_hide_interruption(thread->id);
	thread->maps_code = thread->sets_action = thread->needs_privileges = false;
}

static void on_call(struct stop *stop)
{
	struct call_stop call;

	if (tracee_call_stop(stop->thread->id, &call))
		(call.is_entry ? on_call_entry : on_call_exit)(stop, &call);
}

static pid_t event_message(pid_t thread)
{
	unsigned long message = 0;

	ptrace(PTRACE_GETEVENTMSG, thread, 0, &message);
	return (pid_t)message;
}

/* A thread that calls exec takes the number of its process. */
static void on_exec(struct stop *stop)
{
	struct process_tree *tree = &stop->trapper->tree;
	struct thread *thread = stop->thread;
	g_autofree char *executable = g_strdup_printf("/proc/%d/exe", thread->id);
	pid_t former = event_message(thread->id);
	struct signal_state state;

	if (former != thread->id)
		process_tree_remove(tree, former);
	*thread = (struct thread){ .id = thread->id, .process = thread->process };
	process_tree_begin_run(tree, thread, thread->id, false);
	tracee_get_mask(thread->id, &thread->mask);
	state = signals_of(stop);
	sigtrap_learn(&state, 0);
	watch(thread, CALLS_AT_START);
	if (space_of(stop)->memory < 0) {
		skip_process(stop, "not readable, so if setuid, run without privileges");
	} else if (geteuid() && program_is_privileged(executable)) {
		skip_process(stop, "setuid, setgid or with capabilities");
		thread->needs_privileges = true;
	} else {
		scan(stop);
	}
}

/* Without --module nothing looks at libraries, but the user should hear which ones there were. */
static void on_exit_stop(const struct stop *stop)
{
	stop->thread->is_exiting = true;
	if (stop->thread->id == stop->thread->process->id && space_is_armed(space_of(stop)) &&
	    !stop->trapper->request->selection.modules)
		scan(stop);
}

static void on_clone(struct stop *stop)
{
	struct trapper *trapper = stop->trapper;
	struct thread *parent = stop->thread, *child;
	uint64_t flags = tracee_clone_flags(parent->id, space_of(stop)->memory);
	pid_t id = event_message(parent->id);
	struct thread_status status;

	parent->is_in_vfork = flags & CLONE_VFORK;
	if (!id || !thread_status_read(id, &status) || !status.tracer)
		return;
	space_vdso_code(space_of(stop), parent->id); /* the child's memory may be closed to us */
	child = process_tree_thread(&trapper->tree, id);
	thread_adopt(child, parent, status.process == id ? flags : CLONE_THREAD);
	child->is_awaited = trapper->phase != PHASE_LEAVING || child->process->space->memory < 0 ||
			    !trap_action_is_default(&child->process->action);
	watch(child, CALLS_IN_NEW_CODE);
	if (trapper->phase == PHASE_LEAVING && child->process->space != space_of(stop))
		space_restore(child->process->space);
	if (child->held_status)
		trapper_on_news(trapper, id, child->held_status);
}

/* A stop may come between a trap and its signal, when the kernel has changed the mask already. */
static bool has_trap_pending(const struct thread *thread)
{
	struct thread_status status;

	return thread_status_read(thread->id, &status) &&
	       status.pending & ~status.blocked & SIGNAL_BIT(SIGTRAP);
}

/* The first of a new thread, one that we asked for, or the beginning or end of a group stop. */
static void on_event_stop(struct stop *stop)
{
	struct signal_state state = signals_of(stop);
	struct thread *thread = stop->thread;

	stop->is_in_group_stop = WSTOPSIG(stop->status) != SIGTRAP;
	if (!stop->is_in_group_stop)
		tracee_hide_interruption(thread->id);
	if (!(thread->mask & SIGNAL_BIT(SIGTRAP)) || !has_trap_pending(thread))
		tracee_get_mask(thread->id, &thread->mask);
	if (stop->trapper->phase == PHASE_ATTACHING)
		stop->trapper->has_unknown_action |= !sigtrap_learn(&state, 0);
	else if (thread->is_awaited)
		sigtrap_repair(&state); /* it may have been forked while its handler was reset */
	if (state.space->memory < 0 && space_is_armed(state.space)) {
		skip_process(stop, "forked by a process that is not dumpable");
		space_discard(state.space, thread->id, &stop->status);
		ptrace(PTRACE_INTERRUPT, thread->id, 0, 0);
		state.ran_our_call = true;
	}
	stop->is_in_group_stop &= !state.ran_our_call; /* it will tell of that again */
}

static bool is_watched(const struct stop *stop)
{
	const struct thread *thread = stop->thread;
	enum trapper_phase phase = stop->trapper->phase;
	bool may_trap = phase == PHASE_ATTACHING ||
			(phase == PHASE_RECORDING && space_is_armed(space_of(stop)));

	return thread->needs_privileges || thread->resumption.may_recur ||
	       (may_trap && (thread->calls_to_watch || late_trap_may_recur(&thread->late_trap) ||
			     stop->trapper->request->watches_all_calls ||
			     !trap_action_is_default(&thread->process->action)));
}

/* The kernel takes any stop for the one that we asked for, so we may have to ask again. */
static void resume(struct stop *stop)
{
	struct thread *thread = stop->thread;
	bool watched = is_watched(stop), owes_stop = thread->needs_privileges;
	int event = stop->status >> 16;
	bool is_answer =
		event == PTRACE_EVENT_STOP || event == PTRACE_EVENT_EXIT || thread->is_in_vfork;

	if (thread->is_awaited && !is_answer && !owes_stop)
		thread_interrupt(thread);
	else if (stop->trapper->phase == PHASE_LEAVING)
		thread->is_awaited = owes_stop = owes_stop || has_trap_pending(thread);
	else
		thread->is_awaited = false;
	thread->was_unwatched |= !watched;
	if (!watched)
		thread->resumption.began_us = 0;
	if (stop->is_in_group_stop && !owes_stop)
		ptrace(PTRACE_LISTEN, thread->id, 0, 0);
	else
		ptrace(watched ? PTRACE_SYSCALL : PTRACE_CONT, thread->id, 0, (long)stop->signal);
	if (stop->must_take_signal)
		waitid(P_PID, (id_t)thread->id, &(siginfo_t){ 0 },
		       WSTOPPED | WEXITED | WNOWAIT | __WALL);
}

static void on_stop(struct stop *stop, int event)
{
	int number = WSTOPSIG(stop->status);

	stop->thread->is_in_vfork = false;
	stop->thread->held_status = 0;
	if (event != PTRACE_EVENT_EXEC)
		resumption_settle(&stop->thread->resumption, stop->thread->id,
				  number == STOP_SYSCALL);
	if (event == PTRACE_EVENT_EXEC) {
		on_exec(stop);
	} else if (number == STOP_SYSCALL) {
		on_call(stop);
	} else if (event == PTRACE_EVENT_STOP) {
		on_event_stop(stop);
	} else if (event == PTRACE_EVENT_EXIT) {
		on_exit_stop(stop);
	} else if (event && event != PTRACE_EVENT_VFORK_DONE) {
		on_clone(stop);
	} else if (!event) {
		stop->signal = number;
		if (number == SIGTRAP)
			on_sigtrap(stop);
		else
			on_other_signal(stop);
	}
}

/* A new thread may stop before its parent has told us what it shares. */
static void on_stranger(struct trapper *trapper, struct thread *thread, int status)
{
	if (status >> 16 == PTRACE_EVENT_EXIT) {
		ptrace(PTRACE_CONT, thread->id, 0, 0);
		return;
	}
	thread->held_status = status;
	thread->held_until_us = g_get_monotonic_time() + HOLD_US;
	thread->is_awaited = true;
	trapper->due_us = MIN(trapper->due_us, thread->held_until_us);
}

void trapper_on_news(struct trapper *trapper, pid_t id, int status)
{
	struct stop stop = { .trapper = trapper, .status = status };
	int event = status >> 16;

	if (!WIFSTOPPED(status)) {
		process_tree_remove(&trapper->tree, id);
		return;
	}
	stop.thread = process_tree_thread(&trapper->tree, id);
	if (!stop.thread->process && event != PTRACE_EVENT_EXEC) {
		on_stranger(trapper, stop.thread, status);
		return;
	}
	on_stop(&stop, event);
	if (stop.status != status)
		trapper_on_news(trapper, id, stop.status);
	else if (!stop.is_let_go)
		resume(&stop);
	else if (!ptrace(PTRACE_DETACH, id, 0, 0))
		process_tree_remove(&trapper->tree, id);
}
