/* SPDX-License-Identifier: MIT */
#include "link/link.h"

#include <string.h>

#include "cmd/command.h"
#include "store/input.h"

/* rustc and Go take one word for their linker, and give it a compiler's arguments. */
static bool lacks_compiler(const char *word)
{
	static const char *const ours[] = { "-i", "-q", "-h", NULL };

	if (!word || g_strv_contains(ours, word) || g_str_has_prefix(word, "--"))
		return false;
	return *word == '-' || *word == '@' || g_str_has_suffix(word, ".o");
}

static bool add_words_of(GStrvBuilder *builder, const char *variable, const char *otherwise,
			 GError **error)
{
	g_autofree char *text = g_strstrip(g_strdup(variable_or(variable, otherwise)));
	g_autoptr(GError) failure = NULL;
	g_auto(GStrv) words = NULL;

	if (!*text)
		return true;
	if (!g_shell_parse_argv(text, NULL, &words, &failure))
		return fail_usage(error, "%s: %s", variable, failure->message);
	g_strv_builder_addv(builder, (const char **)words);
	return true;
}

static char **with_environment(char **arguments, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();

	g_strv_builder_add(builder, *arguments);
	if (!add_words_of(builder, "HOTORDER_LINK_FLAGS", "", error) ||
	    (lacks_compiler(arguments[1]) && !add_words_of(builder, "HOTORDER_CC", "cc", error)))
		return NULL;
	g_strv_builder_addv(builder, (const char **)arguments + 1);
	return g_strv_builder_end(builder);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *input = NULL, *strategy = NULL, *block_list = NULL;
	g_auto(GStrv) only = NULL;
	gboolean strict = false, quiet = false, packs = false;
	const GOptionEntry options[] = {
		OPTION_TEXT("input", 'i', &input, "INPUT",
			    "Read this profile or data directory (default: hotorder.data)"),
		OPTION_LIST("only", 0, &only, "GLOB",
			    "Order only outputs with this name, and just run other commands"),
		OPTION_TEXT("strategy", 0, &strategy, "S",
			    "working-set (the default), startup, callgraph, hits or calls"),
		OPTION_FLAG("strict", 0, &strict,
			    "Fail where the ordered link fails or differs, and not link plainly"),
		OPTION_FLAG("pack-relocations", 0, &packs,
			    "Also save memory on relocations; the output needs glibc 2.36"),
		OPTION_TEXT("block-list", 0, &block_list, "FILE",
			    "Only write the list that COMPILER needs to split functions"),
		OPTION_FLAG("quiet", 'q', &quiet, "Print only notices, warnings and errors"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) all = with_environment(arguments, error);
	g_auto(GStrv) rest = all ? command_parse(command, all, options, NULL, error) : NULL;
	struct link_request request = { rest,	input ? input : input_default(),
					only,	rest ? strategy_find(strategy, error) : NULL,
					strict, quiet,
					packs };

	if (!rest || !request.strategy)
		return -1;
	if (!*rest)
		return fail_usage(error,
				  "name the link command: hotorder link -- COMPILER ARGUMENT...");
	if (!block_list)
		return link_run(&request, error);
	link_write_block_list(&request, block_list);
	return 0;
}

const struct command command_link = {
	.name = "link",
	.arguments = "[--] COMPILER ARGUMENT...",
	.summary = "Run a link command so that the functions that ran lie together",
	.run = run,
	.takes_command = true,
};
