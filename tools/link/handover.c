/* SPDX-License-Identifier: MIT */
#include "link/handover.h"

#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"

#define ASSIGNMENT_FILE "assignment"
#define OUTCOME_FILE "outcome"
#define MAX_MESSAGE_BYTES (16 << 20)

int scratch_give_number(const char *scratch)
{
	g_auto(descriptor) fd = open(scratch, O_PATH | O_CLOEXEC);

	return fcntl(SCRATCH_NUMBER, F_GETFD) < 0 ? dup2(fd, SCRATCH_NUMBER) : -1;
}

bool scratch_write(const char *path, const GString *content, GError **error)
{
	g_auto(descriptor) fd = file_open_with(NULL, path, O_WRONLY | O_CREAT | O_TRUNC, error);

	return fd >= 0 &&
	       (descriptor_write(fd, content) || fail_errno(error, "cannot write %s", path));
}

static bool put(const char *scratch, const char *name, GVariant *floating, GError **error)
{
	g_autoptr(GVariant) message = g_variant_ref_sink(floating);
	g_autoptr(GString) text = g_variant_print_string(message, NULL, true);
	g_autofree char *path = g_build_filename(scratch, name, NULL);

	return scratch_write(path, text, error);
}

static GVariant *take(const char *scratch, const char *name, GError **error)
{
	g_autofree char *path = g_build_filename(scratch, name, NULL);
	g_autoptr(GString) text = file_read(NULL, path, MAX_MESSAGE_BYTES, error);

	return text ? g_variant_parse(NULL, text->str, NULL, NULL, error) : NULL;
}

bool assignment_write(const char *scratch, const struct assignment *assignment, GError **error)
{
	return put(scratch, ASSIGNMENT_FILE,
		   g_variant_new("(^ay^ay^aybb)", assignment->linker, assignment->input,
				 assignment->strategy, assignment->quiet,
				 assignment->added_function_sections),
		   error);
}

bool assignment_read(const char *scratch, struct assignment *assignment, GError **error)
{
	g_autoptr(GVariant) message = take(scratch, ASSIGNMENT_FILE, error);

	if (!message)
		return false;
	g_variant_get(message, "(^ay^ay^aybb)", &assignment->linker, &assignment->input,
		      &assignment->strategy, &assignment->quiet,
		      &assignment->added_function_sections);
	/* Held until we exit, since a driver that is killed does not wait for us. */
	flock(open(scratch, O_RDONLY | O_CLOEXEC), LOCK_SH);
	return true;
}

bool outcome_write(const char *scratch, const struct outcome *outcome, GError **error)
{
	return put(scratch, OUTCOME_FILE,
		   g_variant_new("(u^ay)", outcome->kind, outcome->reason ? outcome->reason : ""),
		   error);
}

bool outcome_read(const char *scratch, struct outcome *outcome)
{
	g_auto(descriptor) fd = open(scratch, O_RDONLY | O_CLOEXEC);
	g_autoptr(GVariant) message = NULL;
	guint32 kind;

	file_await_lock(fd, scratch, file_try_lock, NULL);
	message = take(scratch, OUTCOME_FILE, NULL);
	if (!message)
		return false;
	g_variant_get(message, "(u^ay)", &kind, &outcome->reason);
	outcome->kind = kind;
	return true;
}
