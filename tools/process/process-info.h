/* SPDX-License-Identifier: MIT */
/* What /proc tells of a process. */
#pragma once

#include <sys/stat.h>
#include <sys/types.h>

#include "base/error.h"

#define SIGNAL_BIT(number) (UINT64_C(1) << ((number)-1))

struct thread_status {
	char state; /* as ps shows it */
	pid_t process, tracer;
	uid_t user; /* the effective one */
	uint64_t pending, blocked, ignored, caught; /* signals; only its own pending ones */
	uint64_t threads; /* of its process, with those that have ended and are not reaped */
	uint64_t rss_kib, peak_kib;
	uint64_t seccomp_mode, seccomp_filters;
	bool has_shadow_stack;
};

bool thread_status_read(pid_t thread, struct thread_status *status);

/* Whether the signal would do nothing to it: by its own choice, or by default. */
bool thread_ignores(pid_t thread, int number);

/* Whether it has a SIGTRAP of its own to take, as it has between a trap and the signal. */
bool thread_has_trap_pending(pid_t thread);

/* Its CPU time, or 0 if the kernel does not tell. */
uint64_t thread_cpu_ns(pid_t thread);

/* Whether it has a seccomp filter that we have not, which could answer any call by killing it. */
bool thread_has_own_filter(pid_t thread);

/* See record_work(). */
uint64_t process_work(pid_t process);

/* The IDs of its threads, as pid_t. */
GArray *process_threads(pid_t process);

/* One of those that has not ended, and so shows the process in /proc, or 0. */
pid_t process_live_thread(pid_t process);

/* The IDs of its children, of theirs and so on. */
GArray *process_descendants(pid_t process);

/* Those of all processes. */
GArray *process_list(void);

/* The path of its program, or NULL. */
char *process_executable(pid_t thread);

/* Its name, as ps shows it, or NULL. */
char *process_name(pid_t process);

/*
 * Whether its main thread took a signal that dumps core, even if no core was then written.
 * The process has ended, and is not reaped yet.
 */
bool process_main_thread_crashed(pid_t process);

/* Where its program began, or 0. */
uint64_t process_entry_point(pid_t thread, size_t word_bytes);

/* A mapping of a file. */
struct code_mapping {
	uint64_t start, end, offset, inode;
	const char *file; /* "DEVICE INODE", which still names it when it has been deleted */
	const char *path;
};

/* From a line of /proc/PID/maps, which it keeps. Returns the access, as "r-xp", or NULL without a
 * file. */
const char *code_mapping_parse(struct code_mapping *mapping, char *line);

struct memory_map {
	GArray *code; /* those that are private and executable, by address */
	GArray *shared;
	uint64_t vdso, vdso_end, total_mappings;
	char *text;
};

/* Leaves the map empty if it fails. */
bool memory_map_read(struct memory_map *map, pid_t thread, GError **error);

/* The same through any thread that has not ended. Returns that one, or 0. */
pid_t memory_map_read_process(struct memory_map *map, pid_t process);
void memory_map_clear(struct memory_map *map);
typedef struct memory_map MemoryMap;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MemoryMap, memory_map_clear)

static inline const struct code_mapping *memory_map_code(const struct memory_map *map, size_t index)
{
	return &g_array_index(map->code, struct code_mapping, index);
}

static inline const struct code_mapping *memory_map_shared(const struct memory_map *map,
							   size_t index)
{
	return &g_array_index(map->shared, struct code_mapping, index);
}

/* A path by which we can open the very file that is mapped, or NULL. */
char *code_mapping_find_file(const struct code_mapping *mapping, pid_t thread);

/* Differs for another file, and for the same one once it has been written to. */
char *code_mapping_version(const struct code_mapping *mapping, const struct stat *status);

/* Its memory, for pread() and pwrite() at any address, code included. */
int process_open_memory(pid_t thread);
