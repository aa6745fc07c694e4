/* SPDX-License-Identifier: MIT */
/* `link --block-list`: the list that clang needs, before it compiles, to split functions. */
#include <unistd.h>

#include "base/output-file.h"
#include "link/link.h"
#include "link/step.h"
#include "output/order/clang-blocks.h"
#include "store/input.h"

static bool check_compiler(char *const *compiler, GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autofree char *shown = g_strjoinv(" ", (char **)compiler);
	g_auto(GStrv) command = NULL;
	g_auto(Step) step = { 0 };

	g_strv_builder_addv(builder, (const char **)compiler);
	g_strv_builder_add_many(builder, "-fbasic-block-address-map", "-fsyntax-only", "-x", "c",
				"/dev/null", NULL);
	command = g_strv_builder_end(builder);
	return (step_run(&step, command, environ, true, NULL) && !step.status) ||
	       fail(error, "that needs clang 19 or later, and the compiler is %s", shown);
}

static bool write_list(const struct link_request *request, const char *path, GError **error)
{
	g_autoptr(GString) list = g_string_new(NULL);
	g_auto(Splitting) splitting = { 0 };
	g_autoptr(Profile) profile = NULL;

	if (!g_file_test(request->input, G_FILE_TEST_EXISTS))
		return fail(error, "there is no profile %s", request->input);
	if (!check_compiler(request->command, error))
		return false;
	profile = input_read_one(request->input, NULL, error);
	if (!profile || !splitting_of_modules(&splitting, profile, profile->modules, error))
		return false;
	output_clang_blocks(list, splitting.splits);
	return output_file_write(path, list, error);
}

void link_write_block_list(const struct link_request *request, const char *path)
{
	g_autoptr(GError) error = NULL;

	if (write_list(request, path, &error))
		return;
	/* The build takes a list that is there for a good one. */
	if (clang_blocks_is_list(path))
		unlink(path);
	say("functions are not split: %s", error->message);
}
