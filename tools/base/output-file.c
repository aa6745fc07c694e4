/* SPDX-License-Identifier: MIT */
#include "base/output-file.h"

#include <linux/magic.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/file.h"

#define MAX_LINKS 40 /* as in Linux */

static const char *volatile unfinished;

static void on_signal(int number)
{
	if (unfinished)
		unlink(unfinished);
	raise(number);
}

/* An export can be gigabytes, which Ctrl-C must not leave under a hidden name. */
static void remove_if_interrupted(const char *path)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
	struct sigaction action = { .sa_handler = on_signal, .sa_flags = SA_RESETHAND }, old;

	unfinished = path;
	for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
		if (!sigaction(signals[i], NULL, &old) && old.sa_handler == SIG_DFL)
			sigaction(signals[i], &action, NULL);
}

/* The name that the links end at, or NULL if they lead to a descriptor, as /dev/stdout does. */
static char *follow_links(const char *path)
{
	g_autofree char *name = g_strdup(path);

	for (int i = 0; i < MAX_LINKS; i++) {
		g_autofree char *link = g_file_read_link(name, NULL);
		g_autofree char *directory = g_path_get_dirname(name);
		struct statfs system;

		if (!link)
			return g_steal_pointer(&name);
		if (!statfs(directory, &system) && system.f_type == PROC_SUPER_MAGIC)
			break;
		g_free(name);
		name = g_build_filename(g_path_is_absolute(link) ? "/" : directory, link, NULL);
	}
	return NULL;
}

static FILE *open_temporary(struct output_file *file, const struct stat *old)
{
	g_autofree char *directory = g_path_get_dirname(file->target);
	g_autofree char *name = g_build_filename(directory, TEMPORARY_PREFIX "XXXXXX", NULL);
	int fd = g_mkstemp_full(name, O_WRONLY | O_CLOEXEC, 0666);

	if (fd < 0)
		return NULL;
	file->temporary = g_steal_pointer(&name);
	remove_if_interrupted(file->temporary);
	if (old)
		descriptor_inherit_access(fd, old);
	return fdopen(fd, "w");
}

static bool is_standard_output(const struct stat *status)
{
	struct stat output;

	return !fstat(STDOUT_FILENO, &output) && output.st_dev == status->st_dev &&
	       output.st_ino == status->st_ino;
}

static bool fail_to_write(const struct output_file *file, GError **error)
{
	return fail_errno(error, "cannot write %s", file->path ? file->path : "to standard output");
}

bool output_file_open(struct output_file *file, const char *path, GError **error)
{
	struct stat status;
	bool exists;

	*file = (struct output_file){ .stream = stdout };
	if (!path || !strcmp(path, "-"))
		return true;
	file->path = path;
	exists = !stat(path, &status);
	if (!exists || S_ISREG(status.st_mode))
		file->target = follow_links(path);
	if (file->target)
		file->stream = open_temporary(file, exists ? &status : NULL);
	else if (!exists || !is_standard_output(&status))
		file->stream = fopen(path, "ae"); /* whoever opened a descriptor chose > or >> */
	return file->stream || fail_to_write(file, error);
}

bool output_file_commit(struct output_file *file, GError **error)
{
	if (fflush(file->stream) || ferror(file->stream))
		return fail_to_write(file, error);
	if (file->stream != stdout && fclose(g_steal_pointer(&file->stream)))
		return fail_to_write(file, error);
	if (file->temporary && rename(file->temporary, file->target))
		return fail_to_write(file, error);
	unfinished = NULL;
	g_clear_pointer(&file->temporary, g_free);
	return true;
}

bool output_file_write(const char *path, const GString *content, GError **error)
{
	g_auto(OutputFile) file = { 0 };

	if (!output_file_open(&file, path, error))
		return false;
	if (file.target && file_has_content(NULL, file.target, content))
		return true;
	fwrite(content->str, 1, content->len, file.stream);
	return output_file_commit(&file, error);
}

void output_file_clear(struct output_file *file)
{
	if (file->stream && file->stream != stdout)
		fclose(file->stream);
	if (file->temporary)
		unlink(file->temporary);
	unfinished = NULL;
	g_free(file->temporary);
	g_free(file->target);
}

bool output_file_check(const char *path, GError **error)
{
	g_autofree char *directory = path ? g_path_get_dirname(path) : NULL;

	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail(error, "-o names %s, which is a directory", path);
	return !path || !access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : directory, W_OK) ||
	       fail_errno(error, "cannot write %s", path);
}
