/* SPDX-License-Identifier: MIT */
#include "sys/settings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "stream-format.h"
#include "sys/image.h"
#include "sys/message.h"
#include "sys/own-path.h"
#include "sys/process.h"

struct settings settings;

/* libc sets environ only after .preinit_array has run; the kernel's copy follows argv. */
static char **environment(void)
{
	long *argc = __libc_stack_end;

	return environ ? environ : (char **)(argc + 1) + *argc + 1;
}

/* An empty variable counts as not set. */
static const char *variable(const char *name_and_equals, const char *otherwise)
{
	for (char **entry = environment(); *entry; entry++)
		if (text_starts_with(*entry, name_and_equals) && (*entry)[strlen(name_and_equals)])
			return *entry + strlen(name_and_equals);
	return otherwise;
}

/* A sandbox cannot ask the kernel, but the shell may have said. */
static bool copy_shell_directory(char *path)
{
	const char *said = variable("PWD=", "");
	struct stat there, here;

	if (*said != '/' || strlen(said) >= PATH_MAX || stat(said, &there) || stat(".", &here) ||
	    there.st_dev != here.st_dev || there.st_ino != here.st_ino)
		return false;
	memcpy(path, said, strlen(said) + 1);
	return true;
}

/* The paths are packed together, so that an idle process touches one page for them all. */
static char *keep_absolute(const char *path)
{
	static char paths[2 * 4 * PATH_MAX], *next = paths;
	char *kept = next;
	size_t length = 0;

	if (*path && *path != '/' && (!process_is_sandboxed() || copy_shell_directory(kept))) {
		long size = process_is_sandboxed() ? (long)strlen(kept) + 1 :
						     syscall(SYS_getcwd, kept, PATH_MAX);

		length = size > 0 && *kept == '/' ? (size_t)size : PATH_MAX;
		kept[length - 1] = '/';
	}
	if (length + strlen(path) < PATH_MAX)
		memcpy(kept + length, path, strlen(path) + 1);
	else
		*kept = '\0';
	next += strlen(kept) + 1;
	return kept;
}

static void capture_interval(const char *text)
{
	unsigned long value;
	char *end;

	settings.interval_ms = RECORD_DEFAULT_INTERVAL_MS;
	if (!text)
		return;
	value = strtoul(text, &end, 10);
	if (*end || !value || value > RECORD_MAX_INTERVAL_MS)
		settings.complaint = "HOTORDER_INTERVAL is not a number of milliseconds from 1 to "
				     "86400000; using 1000";
	else
		settings.interval_ms = (uint32_t)value;
}

static void capture_log(const char *mode, const char *limit)
{
	if (text_equal(mode, "0"))
		return;
	settings.log = text_equal(mode, "timed") ? LOG_TIMED :
		       text_equal(mode, "1")	 ? LOG_UNTIMED :
						   LOG_OFF;
	settings.log_limit = limit ? stream_parse_limit(limit) : STREAM_DEFAULT_LIMIT;
	if (!settings.log_limit) {
		settings.complaint = "HOTORDER_LOG_LIMIT is not " STREAM_LIMIT_RANGE "; using 1G";
		settings.log_limit = STREAM_DEFAULT_LIMIT;
	}
	if (settings.log == LOG_OFF)
		settings.complaint = "HOTORDER_LOG is not 0, 1 or timed; calls are not logged";
}

void settings_capture(void)
{
	if (settings.secure || settings.directory)
		return;
	settings.secure = getauxval(AT_SECURE);
	if (settings.secure)
		return;
	message_capture_stream();
	capture_interval(variable("HOTORDER_INTERVAL=", NULL));
	capture_log(variable("HOTORDER_LOG=", "0"), variable("HOTORDER_LOG_LIMIT=", NULL));
	settings.finish = !text_equal(variable("HOTORDER_FINISH=", "1"), "0");
	strncpy(settings.strategy, variable("HOTORDER_STRATEGY=", ""),
		sizeof(settings.strategy) - 1);
	settings.log_file = keep_absolute(variable("HOTORDER_LOG_FILE=", ""));
	settings.paused = !text_equal(variable("HOTORDER_PAUSED=", "0"), "0");
	settings.trusts_filter = !text_equal(variable("HOTORDER_TRUST_SECCOMP=", "0"), "0");
	settings.plugin = keep_absolute(variable("HOTORDER_PLUGIN=", ""));
	settings.library = keep_absolute(own_path());
	settings.directory = keep_absolute(variable("HOTORDER_DIR=", RECORD_DEFAULT_DIRECTORY));
}

void settings_make_absolute(void)
{
	char **paths[] = { &settings.directory, &settings.log_file, &settings.library,
			   &settings.plugin };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		if (**paths[i] != '/')
			*paths[i] = keep_absolute(*paths[i]);
}
