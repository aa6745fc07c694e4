/* SPDX-License-Identifier: MIT */
#include "process/process-info.h"

#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "record-format.h"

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
		.seccomp_mode = number_of(text, "\nSeccomp:", 10),
		.seccomp_filters = number_of(text, "\nSeccomp_filters:", 10),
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

GArray *process_threads(pid_t process)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/task", process);
	g_autoptr(GDir) directory = g_dir_open(path, 0, NULL);
	GArray *threads = g_array_new(false, false, sizeof(pid_t));

	for (const char *name; directory && (name = g_dir_read_name(directory));) {
		pid_t thread = (pid_t)g_ascii_strtoull(name, NULL, 10);

		g_array_append_val(threads, thread);
	}
	return threads;
}

/* "START-END r-xp OFFSET DEVICE INODE    PATH" */
static void parse_mapping(struct memory_map *map, char *line)
{
	struct code_mapping mapping = { .start = g_ascii_strtoull(line, &line, 16) };
	char *path = strchr(line, '/');

	map->total_mappings++;
	if (!path && g_str_has_suffix(line, " [vdso]"))
		map->vdso = mapping.start;
	if (!path)
		return;
	mapping.end = g_ascii_strtoull(line + 1, &line, 16);
	if (line[3] != 'x' || line[4] != 'p')
		return;
	mapping.offset = g_ascii_strtoull(line + 5, &line, 16);
	path[-1] = '\0';
	mapping.path = path;
	mapping.file = g_strstrip(line);
	mapping.inode = g_ascii_strtoull(mapping.file + strcspn(mapping.file, " "), NULL, 10);
	g_array_append_val(map->code, mapping);
}

bool memory_map_read(struct memory_map *map, pid_t thread, GError **error)
{
	char *rest;

	*map = (struct memory_map){ .code = g_array_new(false, false, sizeof(struct code_mapping)),
				    .text = read_entry(thread, "maps", error) };
	if (!map->text)
		return false;
	for (char *line = strtok_r(map->text, "\n", &rest); line;
	     line = strtok_r(NULL, "\n", &rest))
		parse_mapping(map, line);
	return true;
}

void memory_map_clear(struct memory_map *map)
{
	g_clear_pointer(&map->code, g_array_unref);
	g_clear_pointer(&map->text, g_free);
}

/* The plain path comes first, since a debug file may lie beside it. */
char *code_mapping_find_file(const struct code_mapping *mapping, pid_t thread)
{
	g_autofree char *in_root = g_strdup_printf("/proc/%d/root%s", thread, mapping->path);
	g_autofree char *executable = g_strdup_printf("/proc/%d/exe", thread);
	g_autofree char *link = g_strdup_printf("/proc/%d/map_files/%" PRIx64 "-%" PRIx64, thread,
						mapping->start, mapping->end);
	g_autofree char *executable_path = g_file_read_link(executable, NULL);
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
