/* SPDX-License-Identifier: MIT */
/*
 * Clients register while libraries and threads come and go. Whenever all is
 * held still, what a client has pieced together must be just what exists.
 */
#include <dlfcn.h>
#include <pthread.h>

#include "check.h"

#define LIBRARIES 3
#define ROUNDS 300
#define MAX_KNOWN 4096

struct knowledge {
	hotorder_id ids[MAX_KNOWN];
	bool present[MAX_KNOWN];
	size_t count;
};

LEAF(work)

static struct knowledge known[HOTORDER_THREADS + 1];
static pthread_mutex_t knowledge_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_rwlock_t motion = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static bool stopping;
static size_t events;

/* An event is later than any snapshot, so it has the last word. */
UNTRACED static void learn(enum hotorder_kind kind, hotorder_id id, bool present, bool from_event)
{
	struct knowledge *knowledge = &known[kind];
	size_t i = 0;

	pthread_mutex_lock(&knowledge_lock);
	while (i < knowledge->count && knowledge->ids[i] != id)
		i++;
	CHECK(i < MAX_KNOWN);
	if (from_event || i == knowledge->count)
		knowledge->present[i] = present;
	if (i == knowledge->count)
		knowledge->ids[knowledge->count++] = id;
	events += from_event;
	pthread_mutex_unlock(&knowledge_lock);
}

UNTRACED static void on_event(enum hotorder_kind kind, hotorder_id id, bool present)
{
	const char *name;

	CHECK(count_of(kind, id) == present);
	CHECK(kind == HOTORDER_MODULES ? !hotorder_module_name(id, &name, NULL) && *name :
					 !hotorder_thread_tid(id, NULL));
	learn(kind, id, present, true);
}

#define CALLBACK(name, kind, present)                            \
	UNTRACED static void name(void *context, hotorder_id id) \
	{                                                        \
		on_event(kind, id, present);                     \
	}

CALLBACK(on_load, HOTORDER_MODULES, true)
CALLBACK(on_unload, HOTORDER_MODULES, false)
CALLBACK(on_start, HOTORDER_THREADS, true)
CALLBACK(on_end, HOTORDER_THREADS, false)

UNTRACED static void catch_up(void *context)
{
	for (enum hotorder_kind kind = HOTORDER_MODULES; kind <= HOTORDER_THREADS; kind++) {
		struct hotorder_enumerator *all;
		hotorder_id id;

		CHECK(!hotorder_enumerate(kind, &all));
		usleep(50);
		while (!hotorder_enumerator_next(all, 1, &id, NULL))
			learn(kind, id, true, false);
		hotorder_enumerator_unref(all);
	}
}

UNTRACED static void *short_life(void *unused)
{
	work();
	return unused;
}

/* It comes to rest with its library loaded or not, by turns. */
UNTRACED static void *churn(void *number)
{
	char path[32];
	void *library = NULL;

	snprintf(path, sizeof(path), "./lib%ld.so", (long)number);
	while (!__atomic_load_n(&stopping, __ATOMIC_RELAXED)) {
		pthread_t thread;

		pthread_rwlock_rdlock(&motion);
		CHECK(!pthread_create(&thread, NULL, short_life, NULL));
		if (library) {
			dlclose(library);
			library = NULL;
		} else {
			CHECK((library = dlopen(path, RTLD_NOW)));
			((void (*)(void))dlsym(library, "api"))();
		}
		pthread_join(thread, NULL);
		pthread_rwlock_unlock(&motion);
	}
	return NULL;
}

UNTRACED static size_t check_knowledge(enum hotorder_kind kind)
{
	size_t present = 0;

	for (size_t i = 0; i < known[kind].count; i++) {
		CHECK(count_of(kind, known[kind].ids[i]) == known[kind].present[i]);
		present += known[kind].present[i];
	}
	CHECK(present == count_of(kind, 0));
	return present;
}

UNTRACED static size_t count_loaded(void)
{
	char path[32], line[512];
	size_t loaded = 0;

	for (long number = 0; number < LIBRARIES; number++) {
		FILE *maps = fopen("/proc/self/maps", "r");
		bool found = false;

		snprintf(path, sizeof(path), "/lib%ld.so", number);
		while (fgets(line, sizeof(line), maps))
			found |= strstr(line, path) != NULL;
		loaded += found;
		fclose(maps);
	}
	return loaded;
}

UNTRACED int main(void)
{
	pthread_t churners[LIBRARIES];

	work();
	for (long i = 0; i < LIBRARIES; i++)
		CHECK(!pthread_create(&churners[i], NULL, churn, (void *)i));
	for (int round = 0; round < ROUNDS || events < ROUNDS; round++) {
		int handle;

		memset(known, 0, sizeof(known));
		handle = hotorder_register(
			CLIENT(.events = HOTORDER_EVENT_MODULES | HOTORDER_EVENT_THREADS,
			       .catch_up = catch_up, .module_loaded = on_load,
			       .module_unloading = on_unload, .thread_started = on_start,
			       .thread_ending = on_end));
		usleep((useconds_t)round % 7 * 100);
		pthread_rwlock_wrlock(&motion);
		CHECK(check_knowledge(HOTORDER_MODULES) == 1 + count_loaded());
		CHECK(check_knowledge(HOTORDER_THREADS) <= 1 + LIBRARIES);
		pthread_rwlock_unlock(&motion);
		CHECK(!hotorder_unregister(handle));
	}
	__atomic_store_n(&stopping, true, __ATOMIC_RELAXED);
	for (int i = 0; i < LIBRARIES; i++)
		pthread_join(churners[i], NULL);
	CHECK(count_of(HOTORDER_THREADS, 0) == 1);
	return 0;
}
