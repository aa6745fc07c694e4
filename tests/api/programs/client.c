/* SPDX-License-Identifier: MIT */
/* A client's callbacks, the mapper, look-ups, enumerators and pausing. */
#include <pthread.h>

#include "check.h"

LEAF(hooked)
LEAF(unhooked)
LEAF(helper)
LEAF(while_paused)

static char story[256];
static int own_handle, mapped;

UNTRACED static void tell(char letter)
{
	snprintf(story + strlen(story), 8, "%c%zu ", letter, hotorder_depth());
}

UNTRACED static void expect_story(const char *expected)
{
	if (strcmp(story, expected) != 0)
		dprintf(STDERR_FILENO, "the story is \"%s\", not \"%s\"\n", story, expected);
	CHECK(!strcmp(story, expected));
	*story = '\0';
}

UNTRACED static int on_initialize(void *context, int handle)
{
	own_handle = handle;
	tell('I');
	return context != story;
}

UNTRACED static void on_shutdown(void *context)
{
	tell('S');
}

UNTRACED static void *on_map(void *context, hotorder_id function, int *hook)
{
	mapped++;
	*hook = function != ID(unhooked);
	return (void *)~function;
}

UNTRACED static void on_enter(void *context, hotorder_id function, void *data, void *frame,
			      void *values)
{
	CHECK(data == (void *)~function && !frame && !values);
	CHECK(hotorder_context() == HOTORDER_IN_CALLBACK);
	CHECK(hotorder_unregister(own_handle) == -EDEADLK &&
	      hotorder_register(CLIENT()) == -EDEADLK);
	helper();
	tell('E');
}

UNTRACED static void on_leave(void *context, hotorder_id function, void *data, void *frame,
			      void *values)
{
	CHECK(data == (void *)~function);
	tell('L');
}

UNTRACED static void on_tailcall(void *context, hotorder_id function, void *data, void *frame)
{
	tell('T');
}

UNTRACED static void check_events(void)
{
	struct hotorder_client client =
		*CLIENT(.events = HOTORDER_EVENT_ALL, .initialize = on_initialize,
			.shutdown = on_shutdown, .map_function = on_map, .enter = on_enter,
			.leave = on_leave, .tailcall = on_tailcall);

	CHECK(hotorder_register(&client) == -ECANCELED);
	client.context = story;
	CHECK(hotorder_register(&client) == own_handle);
	hooked();
	unhooked();
	hooked();
	expect_story("I0 I0 E1 L1 E1 L1 ");
	CHECK(mapped == 2 && calls_of(ID(helper)) == 2 && calls_of(ID(unhooked)) == 1);

	FunctionEnterNaked(1, NULL, NULL, NULL);
	FunctionEnterNaked(2, NULL, NULL, NULL);
	FunctionTailcallNaked(2, NULL, NULL);
	FunctionLeaveNaked(1, NULL, NULL, NULL);
	FunctionLeaveNaked(1, NULL, NULL, NULL);
	hooked();
	expect_story("E1 E2 T2 L1 L0 E1 L1 ");

	CHECK(!hotorder_pause());
	while_paused();
	hooked();
	CHECK(!hotorder_resume() && !hotorder_set_events(own_handle, HOTORDER_EVENT_LEAVE));
	hooked();
	CHECK(!hotorder_unregister(own_handle) && hotorder_unregister(own_handle) == -ENOENT);
	hooked();
	expect_story("L1 S0 ");
}

UNTRACED static void check_lookups(void)
{
	const char *symbol, *module;
	uint64_t calls, hits;
	pid_t tid;

	CHECK(!hotorder_function_name(ID(hooked), &symbol, &module));
	CHECK(!strcmp(symbol, "hooked") && !strcmp(module, "client"));
	CHECK(!hotorder_function_counts(ID(hooked), &calls, &hits) && calls == 5 && hits >= 1);
	CHECK(hotorder_function_counts(ID(while_paused), NULL, NULL) == -ENOENT);
	CHECK(hotorder_function_name(12345, NULL, NULL) == -ENOENT);
	CHECK(!hotorder_thread_tid((hotorder_id)pthread_self(), &tid) && tid == getpid());

	/* A JIT may use an ID again for another function. */
	for (int round = 0; round < 2; round++) {
		CHECK(!hotorder_register_function(9, "jit", round ? "second" : "first"));
		CHECK(calls_of(9) == 0);
		for (int i = 0; i < 3 + round; i++)
			FunctionEnterNaked(9, NULL, NULL, NULL);
	}
	CHECK(!hotorder_function_name(9, &symbol, &module) && !strcmp(symbol, "second") &&
	      calls_of(9) == 4);
	CHECK(hotorder_register_function(9, "jit", "") == -EINVAL);
}

UNTRACED static void check_enumerators(void)
{
	struct hotorder_enumerator *all, *clone;
	hotorder_id ids[8], first;
	size_t count;

	CHECK(count_of(HOTORDER_MODULES, 0) == 1 && count_of(HOTORDER_THREADS, 0) == 1);
	CHECK(count_of(HOTORDER_FUNCTIONS, ID(hooked)) == 1 &&
	      count_of(HOTORDER_FUNCTIONS, 9) == 1);
	CHECK(!hotorder_enumerate(HOTORDER_FUNCTIONS, &all));
	for (hotorder_id id = 100; id < 1100; id++)
		CHECK(!hotorder_register_function(id, "jit", "idle"));
	CHECK(!hotorder_enumerator_count(all, &count) && count == 4);
	CHECK(count_of(HOTORDER_FUNCTIONS, 0) == 1004);

	CHECK(!hotorder_enumerator_next(all, 0, NULL, NULL) && !hotorder_enumerator_skip(all, 0));
	CHECK(hotorder_enumerator_next(all, 2, ids, NULL) == -EINVAL);
	CHECK(!hotorder_enumerator_next(all, 1, &first, NULL) && !hotorder_enumerator_skip(all, 1));
	CHECK(!hotorder_enumerator_count(all, &count) && count == 2);
	CHECK(!hotorder_enumerator_clone(all, &clone));
	CHECK(hotorder_enumerator_next(all, 8, ids, &count) == HOTORDER_SHORT && count == 2);
	CHECK(hotorder_enumerator_skip(all, 1) == HOTORDER_SHORT &&
	      !hotorder_enumerator_reset(all));
	CHECK(hotorder_enumerator_skip(all, SIZE_MAX) == HOTORDER_SHORT);
	CHECK(hotorder_enumerator_ref(all) == 2 && hotorder_enumerator_unref(all) == 1);
	CHECK(hotorder_enumerator_unref(all) == 0);
	CHECK(!hotorder_enumerator_next(clone, 4, ids, &count) && count == 4 && ids[0] == first);
	CHECK(hotorder_enumerate((enum hotorder_kind)9, &all) == -EINVAL);
}

UNTRACED int main(void)
{
	CHECK(hotorder_context() == HOTORDER_OUTSIDE);
	check_events();
	check_lookups();
	check_enumerators();
	return 0;
}
