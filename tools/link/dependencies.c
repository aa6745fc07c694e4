/* SPDX-License-Identifier: MIT */
#include "link/dependencies.h"

#include <string.h>

#include "base/file.h"
#include "base/output-file.h"
#include "store/files.h"

#define MAX_RULES_BYTES (1u << 30)

/* Cargo knows only the escape for a space. */
static GString *escape(const char *path, bool for_make)
{
	GString *escaped = g_string_new(path);

	g_string_replace(escaped, " ", "\\ ", 0);
	if (for_make) {
		g_string_replace(escaped, "#", "\\#", 0);
		g_string_replace(escaped, "$", "$$", 0);
	}
	return escaped;
}

static size_t end_of_first_rule(const GString *rules)
{
	const char *end = strchrnul(rules->str, '\n');

	while (*end && end > rules->str && end[-1] == '\\')
		end = strchrnul(end + 1, '\n');
	return (size_t)(end - rules->str);
}

/* The rule with no recipe lets make go on when the profile has been deleted. */
static void add_to(const char *path, const char *profile, bool for_make)
{
	g_autoptr(GString) rules = g_file_test(path, G_FILE_TEST_IS_REGULAR) ?
					   file_read(NULL, path, MAX_RULES_BYTES, NULL) :
					   NULL;
	g_autoptr(GString) name = escape(profile, for_make);
	g_autofree char *dependency = g_strconcat(" ", name->str, NULL);
	g_autofree char *rule = g_strdup_printf("\n%s:\n", name->str);
	g_autoptr(GError) error = NULL;

	if (!rules || strstr(rules->str, rule))
		return;
	g_string_insert(rules, (gssize)end_of_first_rule(rules), dependency);
	g_string_append(rules, rule);
	if (!output_file_write(path, rules, &error))
		say("warning: a new profile will not cause a new link: %s", error->message);
}

/* rustc has written deps/NAME-HASH.d before it links deps/NAME-HASH or deps/libNAME.so. */
static char *rules_of_rustc(const char *output)
{
	g_autofree char *directory = g_path_get_dirname(output),
			*base = g_path_get_basename(output);

	if (g_str_has_prefix(base, "lib") && g_str_has_suffix(base, ".so"))
		return g_strdup_printf("%s/%.*s.d", directory,
				       (int)(strlen(base) - strlen("lib.so")),
				       base + strlen("lib"));
	return g_strconcat(output, ".d", NULL);
}

void dependencies_add_profile(const struct linker_line *line, const char *input)
{
	const char *rules = line_value(line, ARGUMENT_DEPENDENCY_FILE);
	g_autofree char *file = g_build_filename(
		input, g_file_test(input, G_FILE_TEST_IS_DIR) ? PROFILE_FILE : NULL, NULL);
	g_autofree char *directory = g_get_current_dir();
	g_autofree char *profile =
		g_build_filename(g_path_is_absolute(file) ? "/" : directory, file, NULL);
	g_autofree char *cargo_rules = rules_of_rustc(line_output(line));

	/* A dependency that is missing makes every build link again. Cargo has no other way. */
	if (rules && g_file_test(profile, G_FILE_TEST_EXISTS))
		add_to(rules, profile, true);
	if (g_getenv("CARGO_CRATE_NAME"))
		add_to(cargo_rules, profile, false);
}

bool is_cargo_build_script(const char *output)
{
	g_autofree char *base = g_path_get_basename(output);

	return g_getenv("CARGO_CRATE_NAME") && g_str_has_prefix(base, "build_script_");
}
