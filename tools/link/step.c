/* SPDX-License-Identifier: MIT */
#include "link/step.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "process/child.h"

#define MAX_HELD_BYTES (1u << 30)

static int interruption;

static GString *read_back(int fd, GError **error)
{
	g_autoptr(GString) content = g_string_new(NULL);

	lseek(fd, 0, SEEK_SET);
	return descriptor_read(fd, "a command's output", MAX_HELD_BYTES, content, error) ?
		       g_steal_pointer(&content) :
		       NULL;
}

bool step_run(struct step *step, char *const *command, char *const *environment, bool hold,
	      GError **error)
{
	g_auto(descriptor) output = hold ? memfd_create("output", MFD_CLOEXEC) : -1;
	g_auto(descriptor) errors = hold ? memfd_create("errors", MFD_CLOEXEC) : -1;
	struct child_streams streams = { output, errors };
	struct child child;

	if (interruption)
		return fail(error, "interrupted");
	if (hold && (output < 0 || errors < 0))
		return fail_errno(error, "cannot start %s", *command);
	if (!child_start(&child, command, environment, hold ? &streams : NULL, error))
		return false;
	while (!child_wait(&child, G_TIME_SPAN_HOUR))
		continue;
	step->status = child_exit_status(&child);
	/* A signal that the command ignores, as under nohup, is no interruption. */
	interruption = step->status ? child.stop_signal : 0;
	if (interruption)
		return fail(error, "interrupted");
	return !hold || ((step->output = read_back(output, error)) &&
			 (step->errors = read_back(errors, error)));
}

void step_replay(const struct step *step)
{
	descriptor_write(STDOUT_FILENO, step->output);
	descriptor_write(STDERR_FILENO, step->errors);
}

char *step_complaint(const struct step *step)
{
	g_auto(GStrv) lines = g_strsplit(step->errors->str, "\n", 0);

	for (char **line = lines; *line; line++)
		if (**line && !strstr(*line, "warning:") && !g_str_has_suffix(*line, ":"))
			return g_strdup(*line);
	return *lines ? g_strdup(*lines) : g_strdup_printf("exit status %d", step->status);
}

void step_clear(struct step *step)
{
	if (step->output)
		g_string_free(g_steal_pointer(&step->output), true);
	if (step->errors)
		g_string_free(g_steal_pointer(&step->errors), true);
}

int step_interruption(void)
{
	return interruption;
}

struct witness witness_file(const char *path)
{
	struct witness witness = { .path = path };

	if (stat(path, &witness.before))
		witness.before = (struct stat){ 0 };
	return witness;
}

bool witness_saw_writing(const struct witness *witness)
{
	const struct stat *before = &witness->before;
	struct stat now;

	return !stat(witness->path, &now) && S_ISREG(now.st_mode) &&
	       (now.st_ino != before->st_ino || now.st_mtim.tv_sec != before->st_mtim.tv_sec ||
		now.st_mtim.tv_nsec != before->st_mtim.tv_nsec);
}

void witness_remove_written(const struct witness *witness)
{
	if (witness_saw_writing(witness))
		unlink(witness->path);
}
