/* SPDX-License-Identifier: MIT */
#include "base/shared-map.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>

static struct shared_map *maps;

/* As they were before the first mapping: a command that we start later must inherit them. */
static struct sigaction old_action;
static sigset_t old_mask;

static int protection_of(const struct shared_map *map)
{
	return PROT_READ | (map->writable ? PROT_WRITE : 0);
}

static void on_bus_error(int number, siginfo_t *info, G_GNUC_UNUSED void *context)
{
	bool is_fault = info->si_code > 0;

	for (struct shared_map *map = maps; is_fault && map; map = map->next) {
		if ((uintptr_t)info->si_addr - (uintptr_t)map->start < map->size &&
		    mmap(map->start, map->size, protection_of(map),
			 MAP_FIXED | MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1,
			 0) != MAP_FAILED) {
			map->is_lost = true;
			return;
		}
	}
	sigaction(number, &old_action, NULL);
	if (!is_fault) /* which comes again by itself */
		raise(number);
}

static void mask_bus_error(int how, sigset_t *old)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGBUS);
	sigprocmask(how, &set, old);
}

static void watch(struct shared_map *map)
{
	if (!maps) {
		sigaction(
			SIGBUS,
			&(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO },
			&old_action);
		mask_bus_error(SIG_UNBLOCK, &old_mask);
	}
	map->next = maps;
	maps = map;
}

static void unwatch(const struct shared_map *map)
{
	struct shared_map **link = &maps;

	while (*link != map)
		link = &(*link)->next;
	*link = map->next;
	if (maps)
		return;
	if (sigismember(&old_mask, SIGBUS))
		mask_bus_error(SIG_BLOCK, NULL);
	sigaction(SIGBUS, &old_action, NULL);
}

bool shared_map_resize(struct shared_map *map, size_t size, GError **error)
{
	void *start;

	if (!shared_map_check(map, error))
		return false;
	start = map->start ? mremap(map->start, map->size, size, MREMAP_MAYMOVE) :
			     mmap(NULL, size, protection_of(map), MAP_SHARED, map->fd, 0);
	if (start == MAP_FAILED)
		return fail_errno(error, "cannot map %s", map->path);
	if (!map->start)
		watch(map);
	map->start = start;
	map->size = size;
	atomic_signal_fence(memory_order_seq_cst);
	return true;
}

bool shared_map_check(const struct shared_map *map, GError **error)
{
	struct stat status;

	atomic_signal_fence(memory_order_seq_cst);
	if (!map->is_lost)
		return true;
	if (!fstat(map->fd, &status) && (uint64_t)status.st_size < map->size)
		return fail(error, "%s is cut short", map->path);
	return fail(error, "cannot use %s: its disk is full or faulty", map->path);
}

void shared_map_clear(struct shared_map *map)
{
	if (!map->start)
		return;
	unwatch(map);
	munmap(g_steal_pointer(&map->start), map->size);
}

void shared_copy(void *to, const void *from, size_t size)
{
	for (size_t i = size / sizeof(uint64_t); i--;) {
		uint64_t word = __atomic_load_n((const uint64_t *)from + i, __ATOMIC_ACQUIRE);

		memcpy((char *)to + i * sizeof(word), &word, sizeof(word));
	}
}
