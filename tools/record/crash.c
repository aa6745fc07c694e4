/* SPDX-License-Identifier: MIT */
/*
 * The program gets no handler of ours, so the thread that took the signal is known only
 * where the kernel tells it: of the main thread in /proc, and of any in a core file.
 */
#include "record/crash.h"

#include <glob.h>
#include <string.h>
#include <sys/wait.h>

#include "elf/core.h"
#include "log/files.h"
#include "log/run.h"
#include "log/store.h"

#define CORE_PATTERN "/proc/sys/kernel/core_pattern"
#define COARSE_TICK_US 10000 /* by which a file's time may be behind */

/* NULL if cores go to a program or a socket. The kernel may add the PID at the end. */
static char *core_glob(void)
{
	g_autoptr(GRegex) field = g_regex_new("%.|[[\\\\]|\\n", 0, 0, NULL);
	g_autofree char *pattern = NULL;

	if (!g_file_get_contents(CORE_PATTERN, &pattern, NULL, NULL) || strchr("|@\n", *pattern))
		return NULL;
	return g_regex_replace_literal(field, pattern, -1, 0, "*", 0, NULL);
}

static bool is_written_since(const char *path, gint64 since_us)
{
	struct stat status;

	return !stat(path, &status) &&
	       status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 >= since_us;
}

static pid_t find_crashed_thread(const struct child *child)
{
	g_autofree char *pattern = NULL;
	pid_t thread = 0;
	glob_t cores;

	if (child->main_thread_crashed)
		return child->pid;
	pattern = WCOREDUMP(child->status) ? core_glob() : NULL;
	if (!pattern || glob(pattern, 0, NULL, &cores))
		return 0;
	for (size_t i = 0; !thread && i < cores.gl_pathc; i++)
		if (is_written_since(cores.gl_pathv[i], child->start_real_us - COARSE_TICK_US))
			thread = core_crashed_thread(cores.gl_pathv[i], child->pid);
	globfree(&cores);
	return thread;
}

static bool has_process(const struct log_run *run, pid_t process)
{
	for (guint i = 0; i < run->threads->len; i++)
		if (log_thread_at(run, i)->pid == (uint32_t)process)
			return true;
	return false;
}

/* Each exec begins a run, so it is the last of those that have the process. */
static char *find_stem(const struct folder *top, pid_t process, gint64 since_us)
{
	g_autofree char *earliest = log_file_name((uint64_t)since_us / 1000, 0, "");
	g_autoptr(GPtrArray) stems = logs_list(top);

	for (guint i = stems->len; i-- && strcmp(stems->pdata[i], earliest) >= 0;) {
		g_autoptr(LogRun) run = log_run_open(top, stems->pdata[i], 0);

		if (has_process(run, process))
			return g_strdup(stems->pdata[i]);
	}
	return NULL;
}

static void write_death(const struct child *child, const char *command, const struct folder *top)
{
	struct log_death death = { .pid = (uint32_t)child->pid, .signal = WTERMSIG(child->status) };
	g_autofree char *stem = find_stem(top, child->pid, child->start_real_us);
	g_autofree char *name = g_path_get_basename(command);
	g_autoptr(GError) error = NULL;

	if (!stem)
		return;
	death.tid = (uint32_t)find_crashed_thread(child);
	if (strncmp(name, child->last_name, sizeof(child->last_name) - 1) != 0)
		g_strlcpy(death.other_name, child->last_name, sizeof(death.other_name));
	if (!log_death_write(&death, top, stem, &error))
		say("the log will not name the signal: %s", error->message);
}

void crash_note(const struct child *child, const char *command, const char *directory)
{
	g_autoptr(Folder) top =
		WIFSIGNALED(child->status) ? folder_open(NULL, directory, NULL) : NULL;
	g_autoptr(Folder) raw = top ? folder_open(top, RECORD_DIRECTORY, NULL) : NULL;
	g_autoptr(GPtrArray) names = raw ? folder_list(raw, NULL) : NULL;

	if (!names)
		return;
	logs_store(top, raw, names, NULL);
	write_death(child, command, top);
}
