/* SPDX-License-Identifier: MIT */
#include "record/summary.h"

#include <string.h>
#include <sys/wait.h>

#include "base/text.h"
#include "elf/program.h"
#include "fit/fitting.h"
#include "log/format.h"
#include "record/preload.h"
#include "store/input.h"

static const struct module *busiest_module(const struct profile *profile)
{
	const struct module *best = NULL;

	for (guint i = 0; i < profile->modules->len; i++) {
		const struct module *module = profile->modules->pdata[i];

		if (!best || module->kind > best->kind ||
		    (module->kind == best->kind && module->function_count > best->function_count))
			best = module;
	}
	return best;
}

void summary_tell_signal(const char *command, int status)
{
	if (WIFSIGNALED(status))
		say("%s was ended by signal %d (%s)", command, WTERMSIG(status),
		    strsignal(WTERMSIG(status)));
}

static char *describe_totals(struct totals totals)
{
	if (totals.blocks)
		return g_strdup_printf("%s of %s", COUNTED(totals.blocks, "block"),
				       COUNTED(totals.functions, "function"));
	if (totals.uncounted)
		return g_strdup(COUNTED(totals.functions, "function"));
	return g_strdup_printf("%s to %s", COUNTED(totals.calls, "call"),
			       COUNTED(totals.functions, "function"));
}

void summary_print(const struct profile *profile, const char *directory, bool quiet)
{
	const struct module *module = busiest_module(profile);
	struct totals totals = profile_totals(profile, NULL);
	g_autofree char *quoted = text_for_shell(directory);
	g_autofree char *content = describe_totals(totals);
	g_autofree char *logs = g_build_filename(directory, LOGS_DIRECTORY, NULL);
	g_autofree char *input = strcmp(directory, input_default()) ?
					 g_strconcat(" -i ", quoted, NULL) :
					 g_strdup("");

	warn_of_losses(profile);
	if (profile_is_all_attached(profile))
		say("warning: " NO_STARTUP_WARNING);
	if (!module || quiet)
		return;
	say("%s has %s, in %s, from %s", directory, content,
	    COUNTED(profile->modules->len, "module"), COUNTED(profile->run_count, "run"));
	say_more("To see them: hotorder report%s", input);
	if (g_file_test(logs, G_FILE_TEST_IS_DIR))
		say_more("In order:    hotorder log%s, with --format tree or --tail 20 for less",
			 input);
	if (totals.blocks) {
		say_more("To split:    hotorder order --format clang-blocks, and --format lld; "
			 "hotorder-order(1) has the flags");
	} else if (module_is_go(profile, module)) {
		say_more(GO_WARNING ".");
	} else if (module->kind != MODULE_KIND_VIRTUAL) {
		say_more("To relink:   hotorder link%s cc OBJECTS -o BINARY "
			 "(compile them with -ffunction-sections)",
			 input);
		say_more("To check:    hotorder verify%s BINARY", input);
	}
}

static bool has_second_runtime(void)
{
	g_autofree char *runtime = preload_find_runtime(NULL);
	g_autofree char *second = runtime ? preload_find_part(runtime, PART_RUNTIME_32) : NULL;

	return second;
}

void summary_explain_nothing(const char *command, const char *program_path)
{
	struct program program =
		program_path ? program_inspect(program_path) : (struct program){ 0 };

	if (program.is_privileged)
		say("nothing was recorded: %s is setuid, setgid or has capabilities, so the loader "
		    "ignores preloads; record a copy without them",
		    command);
	else if (program.is_static)
		say("nothing was recorded: %s is statically linked, so nothing can be preloaded into it; "
		    "link the -finstrument-functions build without -static, or use --no-rebuild",
		    command);
	else if (program.is_foreign && !has_second_runtime())
		say("nothing was recorded: %s has another word size than the runtime; "
		    "for 32-bit programs, build hotorder with --enable-32bit, or use --no-rebuild",
		    command);
	else if (program.is_instrumented)
		say("nothing was recorded: %s is instrumented, but none of that code ran, or it could "
		    "not write its record",
		    command);
	else
		say("nothing was recorded: %s is not instrumented, and ran nothing that is; "
		    "record it as it is with --no-rebuild, or build it with -finstrument-functions",
		    command);
}
