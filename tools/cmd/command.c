/* SPDX-License-Identifier: MIT */
#include "cmd/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/choice.h"

void print_version(void)
{
	puts(PACKAGE_STRING);
}

static gboolean on_version(const char *option, const char *value, void *data, GError **error)
{
	(void)option;
	(void)value;
	(void)data;
	(void)error;
	print_version();
	exit(EXIT_SUCCESS);
}

char **command_parse(const struct command *command, char **arguments, const GOptionEntry *options,
		     const GOptionEntry *more_options, GError **error)
{
	static const GOptionEntry common[] = { { "version", 0, G_OPTION_FLAG_NO_ARG,
						 G_OPTION_ARG_CALLBACK, (void *)on_version,
						 "Show the version", NULL },
					       G_OPTION_ENTRY_NULL };
	g_autoptr(GOptionContext) context = g_option_context_new(command->arguments);
	g_autofree char *name = g_strconcat("hotorder ", command->name, NULL);
	g_autofree char *manual = g_strdup_printf("See hotorder-%s(1).", command->name);
	g_auto(GStrv) rest = g_strdupv(arguments);
	g_autoptr(GError) failure = NULL;

	g_set_prgname(name);
	g_option_context_set_summary(context, command->summary);
	g_option_context_set_description(context, manual);
	g_option_context_set_strict_posix(context, command->takes_command || command->runs_program);
	if (more_options)
		g_option_context_add_main_entries(context, more_options, NULL);
	g_option_context_add_main_entries(context, options, NULL);
	g_option_context_add_main_entries(context, common, NULL);
	if (!g_option_context_parse_strv(context, &rest, &failure)) {
		g_set_error(error, HOTORDER_ERROR, ERROR_USAGE, "%s; see `%s --help`",
			    failure->message, name);
		return NULL;
	}
	return g_strdupv(rest + (g_strcmp0(rest[1], "--") ? 1 : 2));
}

bool command_parse_options(const struct command *command, char **arguments,
			   const GOptionEntry *options, const GOptionEntry *more_options,
			   GError **error)
{
	g_auto(GStrv) rest = command_parse(command, arguments, options, more_options, error);

	if (rest && *rest)
		return fail_usage(error, "\"%s\" is not an option; see `hotorder %s --help`", *rest,
				  command->name);
	return rest;
}

bool parse_number(const char *text, const char *what, uint64_t least, uint64_t most,
		  uint64_t *number, GError **error)
{
	return g_ascii_string_to_unsigned(text, 10, least, most, number, NULL) ||
	       fail_usage(error, "%s is \"%s\", not a whole number from %" PRIu64 " to %" PRIu64,
			  what, text, least, most);
}

bool parse_percent(const char *text, const char *what, double most, double *percent, GError **error)
{
	char *end = NULL;

	if (!text)
		return true;
	*percent = g_ascii_strtod(text, &end);
	return (end != text && (!*end || g_str_equal(end, "%")) && *percent >= 0 &&
		*percent <= most) ||
	       fail_usage(error, "%s is \"%s\", not a percentage from 0 to %.0f", what, text, most);
}

bool parse_format(const char *text, bool *is_json, GError **error)
{
	static const struct format {
		const char *name;
	} formats[] = { { "table" }, { "json" } };
	const struct format *format = CHOOSE(formats, "format", text, error);

	*is_json = format == &formats[1];
	return format;
}
