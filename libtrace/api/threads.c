/* SPDX-License-Identifier: MIT */
#include "api/threads.h"

#include <pthread.h>
#include <unistd.h>

#include "api/events.h"
#include "count/log/log.h"
#include "sys/process.h"
#include "sys/thread-end.h"

static THREAD_LOCAL struct thread_entry *own_entry;
static THREAD_LOCAL bool has_news, has_ended;

static bool is_noted(void)
{
	return own_entry && own_entry->id == (uintptr_t)pthread_self();
}

static void on_thread_end(void)
{
	events_announce();
	has_ended = true;
	log_end_thread();
	if (!is_noted())
		return;
	store(&own_entry->listed, false);
	events_tell(THREAD_ENDING, own_entry->id);
	events_announce();
	store(&own_entry->id, 0);
}

static struct thread_entry *take_entry(uintptr_t id)
{
	for (uint32_t i = 0; i < ARRAY_SIZE(process.threads); i++) {
		if (load(&process.threads[i].id) || !compare_swap(&process.threads[i].id, 0, id))
			continue;
		raise_to(&process.threads_used, i + 1);
		return &process.threads[i];
	}
	return NULL;
}

void threads_note_current(void)
{
	static THREAD_LOCAL bool is_noting;

	/* It stays set for a thread that finds the table full, which then never looks again. */
	if (is_noted() || has_ended || !thread_end_can_be_watched() || exchange(&is_noting, true))
		return;
	own_entry = is_noted() ? own_entry : take_entry((uintptr_t)pthread_self());
	if (!own_entry)
		return;
	own_entry->tid = process_is_sandboxed() ? 0 : gettid();
	thread_end_watch(on_thread_end);
	store(&own_entry->listed, true);
	store(&has_news, true);
	store(&is_noting, false);
}

bool threads_have_news(void)
{
	return has_news;
}

void threads_announce(void)
{
	if (exchange(&has_news, false))
		events_tell(THREAD_STARTED, (uintptr_t)pthread_self());
}

void threads_collect(struct collection *collection)
{
	for (uint32_t i = 0; i < load(&process.threads_used); i++) {
		uintptr_t id = load(&process.threads[i].id);

		if (id && load(&process.threads[i].listed) && load(&process.threads[i].id) == id)
			collection_add(collection, id);
	}
}

int hotorder_thread_tid(hotorder_id thread, pid_t *tid)
{
	for (uint32_t i = 0; thread && i < load(&process.threads_used); i++) {
		if (load(&process.threads[i].id) != thread)
			continue;
		if (tid)
			*tid = process.threads[i].tid;
		return 0;
	}
	return -ENOENT;
}
