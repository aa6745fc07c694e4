/* SPDX-License-Identifier: MIT */
/*
 * The libc calls that change what the runtime may assume. Each is passed on
 * unchanged. dlopen is not among them: a wrapper would break its caller's RUNPATH.
 */
#include <dlfcn.h>
#include <sched.h>
#include <stdarg.h>
#include <unistd.h>

#include "api/modules.h"
#include "count/clock.h"
#include "count/log/thread-name.h"
#include "count/module.h"
#include "count/run.h"
#include "count/thread-counters.h"
#include "entry/deep-binding.h"
#include "entry/namespaces.h"
#include "entry/next.h"
#include "sys/process.h"

EXPORT void __cxa_finalize(void *library);

static void forget_addresses(void)
{
	if (!run_is_recording())
		return;
	thread_counters_disable_caches();
	module_forget_addresses();
}

static void sweep_modules(void)
{
	KEEP_ERRNO;

	if (run_is_recording())
		modules_sweep();
}

/* Every library calls this as its last destructor, so it is how we learn of a real unload. */
EXPORT void __cxa_finalize(void *library)
{
	if (library && run_is_recording())
		modules_finalizing((uintptr_t)library);
	NEXT(__cxa_finalize)(library);
	if (library && thread_unloading && run_is_recording())
		modules_finalized((uintptr_t)library);
}

/* Another thread can load a library at the freed address before this returns. */
EXPORT int dlclose(void *handle)
{
	int result;

	namespaces_inspect();
	deep_binding_check(handle);
	thread_unloading++;
	fetch_add(&process.unloading, 1); /* pairs with the barrier in call_cache_enable */
	forget_addresses();
	result = NEXT(dlclose)(handle);
	forget_addresses();
	if (load(&process.unloading)) /* a destructor may have forked */
		fetch_add(&process.unloading, (uint32_t)-1);
	thread_unloading--;
	sweep_modules();
	return result;
}

EXPORT int clone(int (*function)(void *), void *stack, int flags, void *argument, ...)
{
	pid_t *parent_tid, *child_tid;
	va_list more;
	void *tls;

	va_start(more, argument);
	parent_tid = va_arg(more, pid_t *);
	tls = va_arg(more, void *);
	child_tid = va_arg(more, pid_t *);
	va_end(more);
	/* Two tasks would run at once on one thread's counters. */
	if ((flags & (CLONE_VM | CLONE_VFORK | CLONE_SETTLS)) == CLONE_VM ||
	    (!(flags & CLONE_VM) && load(&process_has_doubted_filter)))
		thread_counters_renounce();
	return NEXT(clone)(function, stack, flags, argument, parent_tid, tls, child_tid);
}

EXPORT pid_t _Fork(void)
{
	pid_t child = NEXT(_Fork)();

	if (!child)
		run_note_fork();
	return child;
}

EXPORT int setns(int fd, int kind)
{
	int result;

	clock_before_setns(kind);
	result = NEXT(setns)(fd, kind);
	clock_after_setns();
	return result;
}

EXPORT int pthread_setname_np(pthread_t thread, const char *name)
{
	int result = NEXT(pthread_setname_np)(thread, name);

	if (!result)
		thread_name_note(thread, name);
	return result;
}
