/* SPDX-License-Identifier: MIT */
#include "process/process-info.h"

#include <elf.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "record-format.h"

#define STAT_FLAGS_FIELD 7 /* counting from the end of the name */
#define PF_DUMPCORE 0x200
#define MAX_TRIES 1000 /* to look through a thread before it ends */

static char *read_entry(pid_t thread, const char *name, GError **error)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", thread, name);
	char *text = NULL;

	return g_file_get_contents(path, &text, NULL, error) ? g_steal_pointer(&text) : NULL;
}

static char *value_of(char *text, const char *title)
{
	char *line = strstr(text, title);

	return line ? line + strlen(title) : text + strlen(text);
}

static uint64_t number_of(char *text, const char *title, guint base)
{
	return g_ascii_strtoull(value_of(text, title), NULL, base);
}

bool thread_status_read(pid_t thread, struct thread_status *status)
{
	g_autofree char *text = read_entry(thread, "status", NULL);
	char *effective_user;

	*status = (struct thread_status){ 0 };
	if (!text)
		return false;
	g_ascii_strtoull(value_of(text, "\nUid:"), &effective_user, 10);
	*status = (struct thread_status){
		.state = *value_of(text, "\nState:\t"),
		.process = (pid_t)number_of(text, "\nTgid:", 10),
		.tracer = (pid_t)number_of(text, "\nTracerPid:", 10),
		.user = (uid_t)g_ascii_strtoull(effective_user, NULL, 10),
		.pending = number_of(text, "\nSigPnd:", 16),
		.blocked = number_of(text, "\nSigBlk:", 16),
		.ignored = number_of(text, "\nSigIgn:", 16),
		.caught = number_of(text, "\nSigCgt:", 16),
		.threads = number_of(text, "\nThreads:", 10),
		.rss_kib = number_of(text, "\nVmRSS:", 10),
		.peak_kib = number_of(text, "\nVmHWM:", 10),
		.seccomp_mode = number_of(text, "\nSeccomp:", 10),
		.seccomp_filters = number_of(text, "\nSeccomp_filters:", 10),
		.has_shadow_stack =
			g_str_has_prefix(value_of(text, "\nx86_Thread_features:\t"), "shstk"),
	};
	return true;
}

bool thread_ignores(pid_t thread, int number)
{
	const uint64_t by_default = SIGNAL_BIT(SIGCHLD) | SIGNAL_BIT(SIGCONT) | SIGNAL_BIT(SIGURG) |
				    SIGNAL_BIT(SIGWINCH);
	struct thread_status status;

	return thread_status_read(thread, &status) &&
	       (status.ignored | (by_default & ~status.caught)) & SIGNAL_BIT(number);
}

bool thread_has_trap_pending(pid_t thread)
{
	struct thread_status status;

	return thread_status_read(thread, &status) &&
	       status.pending & ~status.blocked & SIGNAL_BIT(SIGTRAP);
}

uint64_t thread_cpu_ns(pid_t thread)
{
	g_autofree char *times = read_entry(thread, "schedstat", NULL);

	return times ? g_ascii_strtoull(times, NULL, 10) : 0;
}

bool thread_has_own_filter(pid_t thread)
{
	struct thread_status theirs, ours;

	return !thread_status_read(thread, &theirs) || !thread_status_read(getpid(), &ours) ||
	       theirs.seccomp_mode != ours.seccomp_mode ||
	       theirs.seccomp_filters != ours.seccomp_filters;
}

uint64_t process_work(pid_t process)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/cmdline", process), *arguments = NULL;
	gsize size;

	return g_file_get_contents(path, &arguments, &size, NULL) && size ?
		       record_work(arguments, size) :
		       0;
}

static GArray *list_numbers(const char *path)
{
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
	GArray *numbers = g_array_new(false, false, sizeof(pid_t));

	for (const char *name; directory && (name = g_dir_read_name(directory));) {
		pid_t number = (pid_t)g_ascii_strtoull(name, NULL, 10);

		if (number)
			g_array_append_val(numbers, number);
	}
	return numbers;
}

GArray *process_threads(pid_t process)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", process);

	return list_numbers(path);
}

GArray *process_list(void)
{
	return list_numbers("/proc");
}

static bool is_live(pid_t thread)
{
	struct thread_status status;

	return thread_status_read(thread, &status) && !strchr("ZX", status.state);
}

/* The newest first, since that is the last to end where each thread starts the next. */
pid_t process_live_thread(pid_t process)
{
	struct thread_status status;

	if (is_live(process))
		return process;
	for (int i = 0; i < MAX_TRIES && thread_status_read(process, &status) && status.threads > 1;
	     i++) {
		g_autoptr(GArray) threads = process_threads(process);

		for (guint j = threads->len; j--;)
			if (is_live(g_array_index(threads, pid_t, j)))
				return g_array_index(threads, pid_t, j);
	}
	return 0;
}

static void add_children(GArray *processes, pid_t parent)
{
	g_autoptr(GArray) threads = process_threads(parent);

	for (guint i = 0; i < threads->len; i++) {
		g_autofree char *name =
			g_strdup_printf("task/%d/children", g_array_index(threads, pid_t, i));
		g_autofree char *text = read_entry(parent, name, NULL);
		char *next = text;

		for (pid_t child; text && (child = (pid_t)g_ascii_strtoull(next, &next, 10));)
			g_array_append_val(processes, child);
	}
}

GArray *process_descendants(pid_t process)
{
	GArray *processes = g_array_new(false, false, sizeof(pid_t));

	add_children(processes, process);
	for (guint i = 0; i < processes->len; i++)
		add_children(processes, g_array_index(processes, pid_t, i));
	return processes;
}

char *process_executable(pid_t thread)
{
	g_autofree char *link = g_strdup_printf("/proc/%d/exe", thread);

	return g_file_read_link(link, NULL);
}

char *process_name(pid_t process)
{
	char *name = read_entry(process, "comm", NULL);

	return name ? g_strchomp(name) : NULL;
}

bool process_main_thread_crashed(pid_t process)
{
	g_autofree char *text = read_entry(process, "stat", NULL);
	const char *name_end = text ? strrchr(text, ')') : NULL;
	g_auto(GStrv) fields = g_strsplit(name_end ? name_end : "", " ", 0);

	return g_strv_length(fields) > STAT_FLAGS_FIELD &&
	       g_ascii_strtoull(fields[STAT_FLAGS_FIELD], NULL, 10) & PF_DUMPCORE;
}

uint64_t process_entry_point(pid_t thread, size_t word_bytes)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/auxv", thread), *pairs = NULL;
	uint64_t key = 0, value = 0;
	gsize size = 0;

	g_file_get_contents(path, &pairs, &size, NULL);
	for (gsize at = 0; key != AT_ENTRY && at + 2 * word_bytes <= size; at += 2 * word_bytes) {
		memcpy(&key, pairs + at, word_bytes);
		memcpy(&value, pairs + at + word_bytes, word_bytes);
	}
	return key == AT_ENTRY ? value : 0;
}

/* They are all that the kernel escapes in a path. */
static char *restore_newlines(char *path)
{
	static const char escape[] = "\\012";

	for (char *at = path; (at = strstr(at, escape)); *at = '\n')
		memmove(at + 1, at + strlen(escape), strlen(at + strlen(escape)) + 1);
	return path;
}

/* "START-END r-xp OFFSET DEVICE INODE    PATH" */
const char *code_mapping_parse(struct code_mapping *mapping, char *line)
{
	char *path = strchr(line, '/'), *access;

	*mapping = (struct code_mapping){ .start = g_ascii_strtoull(line, &line, 16) };
	mapping->end = *line ? g_ascii_strtoull(line + 1, &line, 16) : 0;
	if (!path || path - line < (ptrdiff_t)sizeof(" r-xp "))
		return NULL;
	access = line + 1;
	path[-1] = '\0';
	mapping->offset = g_ascii_strtoull(access + strlen("r-xp"), &line, 16);
	mapping->path = restore_newlines(path);
	mapping->file = g_strstrip(line);
	mapping->inode = g_ascii_strtoull(mapping->file + strcspn(mapping->file, " "), NULL, 10);
	return access;
}

static void add_mapping(struct memory_map *map, char *line)
{
	struct code_mapping mapping;
	const char *access = code_mapping_parse(&mapping, line);

	map->total_mappings++;
	if (!access && g_str_has_suffix(line, " [vdso]")) {
		map->vdso = mapping.start;
		map->vdso_end = mapping.end;
	} else if (access && access[3] == 's') {
		g_array_append_val(map->shared, mapping);
	} else if (access && access[2] == 'x') {
		g_array_append_val(map->code, mapping);
	}
}

bool memory_map_read(struct memory_map *map, pid_t thread, GError **error)
{
	char *rest;

	*map = (struct memory_map){ .code = g_array_new(false, false, sizeof(struct code_mapping)),
				    .shared =
					    g_array_new(false, false, sizeof(struct code_mapping)),
				    .text = read_entry(thread, "maps", error) };
	if (!map->text)
		return false;
	for (char *line = strtok_r(map->text, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest))
		add_mapping(map, line);
	return true;
}

pid_t memory_map_read_process(struct memory_map *map, pid_t process)
{
	for (int i = 0;; i++) {
		pid_t thread = process_live_thread(process);

		memory_map_read(map, thread, NULL);
		if (!thread || thread == process || is_live(thread) || i == MAX_TRIES)
			return thread;
		memory_map_clear(map);
	}
}

void memory_map_clear(struct memory_map *map)
{
	g_clear_pointer(&map->code, g_array_unref);
	g_clear_pointer(&map->shared, g_array_unref);
	g_clear_pointer(&map->text, g_free);
}

char *code_mapping_version(const struct code_mapping *mapping, const struct stat *status)
{
	return g_strdup_printf("%s %jd.%ld", mapping->file, (intmax_t)status->st_ctim.tv_sec,
			       status->st_ctim.tv_nsec);
}

/* The plain path comes first, since a debug file may lie beside it. */
char *code_mapping_find_file(const struct code_mapping *mapping, pid_t thread)
{
	g_autofree char *in_root = g_strdup_printf("/proc/%d/root%s", thread, mapping->path);
	g_autofree char *executable = g_strdup_printf("/proc/%d/exe", thread);
	g_autofree char *link = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, thread,
						mapping->start, mapping->end);
	g_autofree char *executable_path = process_executable(thread);
	const char *certain = g_strcmp0(executable_path, mapping->path) ? link : executable;
	const char *const paths[] = { mapping->path, in_root, certain };
	struct stat known, status;
	bool is_known = !stat(certain, &known);

	for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
		if (!stat(paths[i], &status) &&
		    (is_known ? status.st_ino == known.st_ino && status.st_dev == known.st_dev :
				status.st_ino == mapping->inode))
			return g_strdup(paths[i]);
	return NULL;
}

int process_open_memory(pid_t thread)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/mem", thread);

	return open(path, O_RDWR | O_CLOEXEC);
}
