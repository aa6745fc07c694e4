/* SPDX-License-Identifier: MIT */
/*
 * The draft of bin/prog is bin/.hotorder-Ab12Cd/prog. It has the output's base name,
 * which a linker may use, and is on its file system, so one rename publishes it.
 */
#include "link/draft.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "link/handover.h"
#include "link/script.h"

/* The draft's path would get these past a linker that refuses them, or that writes elsewhere. */
static bool check_output(const struct linker_line *line, GError **error)
{
	for (guint i = 0; i < line->arguments->len; i++)
		if (line_argument(line, i)->kind == ARGUMENT_INPUT &&
		    file_is_same(line_argument(line, i)->value, line_output(line)))
			return fail(error, "it is also an input");
	return line_value(line, ARGUMENT_OUTPUT) || !script_may_name_output(line) ||
	       fail(error, "its linker script may name the output; pass -o");
}

bool draft_create(struct draft *draft, const struct linker_line *line, GError **error)
{
	const char *output = line_output(line), *slash = strrchr(output, '/');
	const char *base = slash ? slash + 1 : output;
	int parent_length = (int)(base - output);
	g_autofree char *directory =
		g_strdup_printf("%.*s" TEMPORARY_PREFIX "XXXXXX", parent_length, output);

	if (!check_output(line, error))
		return false;
	if (!g_mkdtemp(directory))
		return fail_errno(error, "cannot create a directory beside it");
	draft->output = output;
	draft->path = g_strconcat(directory, "/", base, NULL);
	draft->infix = g_strconcat(directory + parent_length, "/", NULL);
	draft->directory = g_steal_pointer(&directory);
	return true;
}

void draft_clear(struct draft *draft)
{
	if (draft->directory)
		tree_remove(draft->directory);
	g_free(draft->directory);
	g_free(draft->path);
	g_free(draft->infix);
}

/* As the base version of a library that has a version script and no soname does. */
static bool holds_its_path(const struct draft *draft)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(draft->path, false, NULL);

	return !file || !g_mapped_file_get_length(file) ||
	       memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
		      draft->infix, strlen(draft->infix));
}

/* Files that the linker names after its output, as with --save-temps. */
static bool has_company(const struct draft *draft)
{
	g_autoptr(Folder) folder = folder_open(NULL, draft->directory, NULL);
	g_autoptr(GPtrArray) names = folder ? folder_list(folder, NULL) : NULL;

	return !names || names->len > 1;
}

bool draft_path_matters(const struct draft *draft, const struct linker_line *line)
{
	const char *map = line_value(line, ARGUMENT_MAP);

	return (map && g_file_test(map, G_FILE_TEST_IS_DIR)) || has_company(draft) ||
	       holds_its_path(draft);
}

bool draft_publish(const struct draft *draft, GError **error)
{
	return !rename(draft->path, draft->output) ||
	       fail_errno(error, "cannot write %s", draft->output);
}

void draft_hide(const struct draft *draft, GString *text)
{
	if (draft->infix)
		text_remove_all(text, draft->infix);
}
