/* SPDX-License-Identifier: MIT */
#include "base/error.h"

#include <errno.h>
#include <stdio.h>

#include "base/text.h"

void error_set_errno(GError **error, const char *format, ...)
{
	int cause = errno;
	g_autofree char *what = NULL;
	va_list arguments;

	va_start(arguments, format);
	what = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_set_error(error, HOTORDER_ERROR, cause == ENOENT ? ERROR_NOT_FOUND : ERROR_FAILED,
		    "%s: %s", what, g_strerror(cause));
}

G_GNUC_PRINTF(2, 0) static void say_line(const char *prefix, const char *format, va_list arguments)
{
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	g_autofree char *printable = text_printable(text);

	fprintf(stderr, "%s%s\n", prefix, printable);
}

void say(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_line("hotorder: ", format, arguments);
	va_end(arguments);
}

void say_more(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	say_line("  ", format, arguments);
	va_end(arguments);
}

void say_once(const char *format, ...)
{
	static GHashTable *said;
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	if (!said)
		said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	if (g_hash_table_add(said, text))
		say("%s", text);
}
