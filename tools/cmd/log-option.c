/* SPDX-License-Identifier: MIT */
#include "cmd/log-option.h"

#include <string.h>

#include "cmd/command.h"
#include "stream-format.h"

static bool takes_next_argument(const char *argument, const GOptionEntry *options)
{
	for (const GOptionEntry *option = options; option->long_name; option++)
		if (argument[1] == '-' ? !strcmp(argument + 2, option->long_name) :
					 argument[1] == option->short_name && !argument[2])
			return option->arg != G_OPTION_ARG_NONE;
	return false;
}

void log_option_complete(char **arguments, const GOptionEntry *options)
{
	static char with_value[] = "--log=1";

	for (char **at = arguments + 1; *at && **at == '-' && (*at)[1] && strcmp(*at, "--") != 0;
	     at++)
		if (!strcmp(*at, "--log"))
			*at = with_value;
		else if (at[1] && takes_next_argument(*at, options))
			at++;
}

bool log_option_apply(char ***environment, const char *option, GError **error)
{
	const char *mode = option ? option : variable_or("HOTORDER_LOG", NULL);
	const char *limit = variable_or("HOTORDER_LOG_LIMIT", NULL);

	if (!mode)
		return true;
	if (limit && strcmp(mode, "0") != 0 && !stream_parse_limit(limit))
		return fail(error, "HOTORDER_LOG_LIMIT is \"%s\"; use " STREAM_LIMIT_RANGE, limit);
	*environment = g_environ_setenv(*environment, "HOTORDER_LOG", mode, true);
	if (!strcmp(mode, "0") || !strcmp(mode, "1") || !strcmp(mode, "timed"))
		return true;
	return fail(error, "%s is \"%s\"; use %s", option ? "--log" : "HOTORDER_LOG", mode,
		    option ? "--log or --log=timed" : "1 or timed");
}
