/* SPDX-License-Identifier: MIT */
/* Errors, and messages to the user. */
#pragma once

#include <glib.h>
#include <inttypes.h>
#include <stdbool.h>

#define HOTORDER_ERROR g_quark_from_static_string("hotorder")

enum error_code {
	ERROR_FAILED,
	ERROR_USAGE,
	ERROR_NOT_FOUND,
	ERROR_NO_MATCH,
	ERROR_COMMAND_NOT_FOUND,
	ERROR_COMMAND_NOT_EXECUTABLE,
};

/* These set *error and return false. The last one appends the text of errno. */
#define fail(error, ...) (g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, __VA_ARGS__), false)
#define fail_usage(error, ...) (g_set_error(error, HOTORDER_ERROR, ERROR_USAGE, __VA_ARGS__), false)
#define fail_errno(error, ...) (error_set_errno(error, __VA_ARGS__), false)

void error_set_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

static inline bool error_is(const GError *error, enum error_code code)
{
	return g_error_matches(error, HOTORDER_ERROR, (int)code);
}

/* One line on standard error, starting "hotorder: ", or indented under such a line. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
void say_more(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* As say(), but not if it has said that already: one command may read a file several times. */
void say_once(const char *format, ...) G_GNUC_PRINTF(1, 2);
