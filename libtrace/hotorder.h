/* SPDX-License-Identifier: MIT */
/*
 * The profiler API of libhotorder, for programs that link it and for plugins.
 * hotorder-api(3) is the manual.
 *
 * Calls return 0 or a negative errno, and never change errno. -ENODEV means that
 * this process cannot be recorded. Each call is one of:
 *
 *   [anywhere]     Safe in any callback and any signal handler.
 *   [not in hook]  Safe in callbacks. Returns -EDEADLK in a signal handler that
 *                  has interrupted the runtime.
 *   [outside]      Returns -EDEADLK there, and in callbacks too.
 */
#ifndef HOTORDER_H
#define HOTORDER_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

/*
 * A function's is its address, or the number that it was registered under. A
 * thread's is its pthread_t. A module's is a small number.
 */
typedef uintptr_t hotorder_id;

enum hotorder_event {
	HOTORDER_EVENT_ENTER = 1 << 0,
	HOTORDER_EVENT_LEAVE = 1 << 1,
	HOTORDER_EVENT_TAILCALL = 1 << 2,
	HOTORDER_EVENT_MODULES = 1 << 3,
	HOTORDER_EVENT_THREADS = 1 << 4,
	HOTORDER_EVENT_ALL = (1 << 5) - 1
};

/* Any callback may be NULL. Each gets `context` first, and must return. */
struct hotorder_client {
	size_t size; /* sizeof(struct hotorder_client), so that it can grow */
	uint32_t events;
	void *context;

	/* The first callback. Events arrive once it returns 0; anything else cancels the client. */
	int (*initialize)(void *context, int handle);
	/* The first moment at which enumerating and then listening misses nothing. */
	void (*catch_up)(void *context);
	/* The last callback. */
	void (*shutdown)(void *context);

	/* Once for each function, before its first event. Clear *hook to get no events for it. */
	void *(*map_function)(void *context, hotorder_id function, int *hook);

	/* data is the mapper's, or without a mapper the stub's. Compilers' hooks pass only NULL. */
	void (*enter)(void *context, hotorder_id function, void *data, void *frame,
		      void *arguments);
	void (*leave)(void *context, hotorder_id function, void *data, void *frame, void *result);
	void (*tailcall)(void *context, hotorder_id function, void *data, void *frame);

	void (*module_loaded)(void *context, hotorder_id module);
	void (*module_unloading)(void *context, hotorder_id module);
	void (*thread_started)(void *context, hotorder_id thread);
	void (*thread_ending)(void *context, hotorder_id thread);
};

/* A plugin defines this. */
extern const struct hotorder_client hotorder_plugin;

/* [outside] Copies the client, and returns a handle above 0. */
int hotorder_register(const struct hotorder_client *client);
/* [outside] Waits for the client's callbacks to return, and shuts it down. */
int hotorder_unregister(int handle);
/* [anywhere] */
int hotorder_set_events(int handle, uint32_t events);

/* [not in hook] Names an interpreter's or JIT's function. The strings are copied. */
int hotorder_register_function(hotorder_id function, const char *module, const char *name);

/* [not in hook] Any result pointer may be NULL. The strings last as long as the process. */
int hotorder_function_name(hotorder_id function, const char **symbol, const char **module);
/* [anywhere] */
int hotorder_function_counts(hotorder_id function, uint64_t *calls, uint64_t *hits);
int hotorder_module_name(hotorder_id module, const char **name, const char **path);
int hotorder_thread_tid(hotorder_id thread, pid_t *tid);

enum hotorder_kind { HOTORDER_FUNCTIONS, HOTORDER_MODULES, HOTORDER_THREADS };

/* Returned, instead of 0, when there were fewer elements than were asked for. */
#define HOTORDER_SHORT 1

struct hotorder_enumerator;

/* [not in hook] A new snapshot, or a copy of one, at its first element and with one reference. */
int hotorder_enumerate(enum hotorder_kind kind, struct hotorder_enumerator **enumerator);
int hotorder_enumerator_clone(const struct hotorder_enumerator *enumerator,
			      struct hotorder_enumerator **clone);

/* [anywhere] fetched may be NULL only if count is 0 or 1. */
int hotorder_enumerator_next(struct hotorder_enumerator *enumerator, size_t count, hotorder_id *ids,
			     size_t *fetched);
int hotorder_enumerator_skip(struct hotorder_enumerator *enumerator, size_t count);
int hotorder_enumerator_reset(struct hotorder_enumerator *enumerator);
int hotorder_enumerator_count(const struct hotorder_enumerator *enumerator, size_t *remaining);
/* [anywhere] These return the new number of references. At 0, the enumerator is gone. */
int hotorder_enumerator_ref(struct hotorder_enumerator *enumerator);
int hotorder_enumerator_unref(struct hotorder_enumerator *enumerator);

/* [anywhere] While a process is paused, its calls are not counted and raise no events. */
int hotorder_pause(void);
int hotorder_resume(void);
/* [anywhere] Notes a point of the run, by a name of up to 127 bytes, for `hotorder info`. */
int hotorder_mark(const char *name);

enum hotorder_context { HOTORDER_OUTSIDE, HOTORDER_IN_CALLBACK, HOTORDER_IN_HOOK };

/* [anywhere] */
enum hotorder_context hotorder_context(void);
/* [anywhere] The thread's open calls, with the one being entered or left. */
size_t hotorder_depth(void);

#if defined(__i386__)
#define HOTORDER_STUB __attribute__((stdcall))
#elif defined(__x86_64__)
#define HOTORDER_STUB
#endif

#ifdef HOTORDER_STUB
/* [anywhere] These keep every register. */
HOTORDER_STUB void FunctionEnterNaked(hotorder_id function, void *data, void *frame,
				      void *arguments);
HOTORDER_STUB void FunctionLeaveNaked(hotorder_id function, void *data, void *frame, void *result);
HOTORDER_STUB void FunctionTailcallNaked(hotorder_id function, void *data, void *frame);
#endif

#ifdef __x86_64__
#define HOTORDER_WIN64 __attribute__((ms_abi))
HOTORDER_WIN64 void FunctionEnterNakedWin64(hotorder_id function, void *data, void *frame,
					    void *arguments);
HOTORDER_WIN64 void FunctionLeaveNakedWin64(hotorder_id function, void *data, void *frame,
					    void *result);
HOTORDER_WIN64 void FunctionTailcallNakedWin64(hotorder_id function, void *data, void *frame);
#endif

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
