/* SPDX-License-Identifier: MIT */
/*
 * We never guess what a command does from its options. The driver is asked what
 * it would run. If that ends in a link, the command runs with us in the place of
 * its linker, where the real work is done: see stand-in.c. If anything goes wrong
 * there, what was printed is dropped, and the command runs again as it was given.
 */
#include "link/link.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "link/dependencies.h"
#include "link/driver.h"
#include "link/handover.h"
#include "link/packing.h"
#include "link/script.h"
#include "link/step.h"
#include "process/child.h"

static bool is_wanted(const struct link_request *request, const struct driver *driver)
{
	const char *output = driver->links ? line_output(&driver->line) : NULL;
	g_autofree char *name = output ? g_path_get_basename(output) : NULL;
	struct stat status;

	return output && text_matches_any(name, request->only) && !is_cargo_build_script(output) &&
	       (stat(output, &status) || S_ISREG(status.st_mode));
}

/*
 * What the command compiles, under LTO too, can be ordered only with the flag.
 * But it would let the linker drop, fold or place code otherwise than it does.
 */
static bool may_add_function_sections(const struct driver *driver)
{
	return driver->takes_function_sections &&
	       !line_value(&driver->line, ARGUMENT_ACTS_ON_SECTIONS) &&
	       !script_may_place_code(&driver->line);
}

static bool run_with_stand_in(const struct link_request *request, const struct driver *driver,
			      const char *scratch, struct step *step, GError **error)
{
	struct assignment assignment = { (char *)driver->line.program, (char *)request->input,
					 (char *)request->strategy->name, request->quiet,
					 may_add_function_sections(driver) };
	g_autofree char *name = g_path_get_basename(driver->line.program);
	g_auto(descriptor) number = driver->records_options ? scratch_give_number(scratch) : -1;
	g_autofree char *stand_in =
		g_build_filename(number >= 0 ? SCRATCH_BY_NUMBER : scratch, name, NULL);
	g_autofree char *us = g_file_read_link("/proc/self/exe", error);
	g_auto(GStrv) environment =
		g_environ_setenv(g_get_environ(), LINKING_VARIABLE, scratch, true);
	g_auto(GStrv) command = driver_command_with(driver, request->command, stand_in,
						    assignment.added_function_sections);

	if (!us || !assignment_write(scratch, &assignment, error))
		return false;
	if (symlink(us, stand_in))
		return fail_errno(error, "cannot create %s", stand_in);
	return step_run(step, command, environment, true, error);
}

static char *make_scratch(GError **error)
{
	g_autofree char *parent = g_canonicalize_filename(
		access(g_get_tmp_dir(), W_OK) ? P_tmpdir : g_get_tmp_dir(), NULL);
	g_autofree char *scratch = g_build_filename(parent, "hotorder-link-XXXXXX", NULL);

	if (g_mkdtemp(scratch))
		return g_steal_pointer(&scratch);
	error_set_errno(error, "cannot create a directory in %s", parent);
	return NULL;
}

static struct outcome try_ordering(const struct link_request *request, const struct driver *driver)
{
	struct outcome outcome = { OUTCOME_FAILED, NULL };
	g_autoptr(GError) error = NULL;
	g_autofree char *scratch = NULL;
	g_auto(Step) step = { 0 };

	if (driver->reads_a_pipe)
		return (struct outcome){
			OUTCOME_FAILED,
			g_strdup("the command reads a pipe, so it can run only once")
		};
	scratch = make_scratch(&error);
	if (scratch) {
		run_with_stand_in(request, driver, scratch, &step, &error);
		outcome_read(scratch, &outcome);
		tree_remove(scratch);
	}
	if (outcome.kind == OUTCOME_ORDERED && !error && !step.status) {
		step_replay(&step);
	} else if (error || step.status || !outcome.reason) {
		g_free(outcome.reason);
		outcome.kind = OUTCOME_FAILED;
		outcome.reason = error ? g_strdup(error->message) :
				 step.status ?
					 step_complaint(&step) :
					 g_strdup("the compiler would not take another linker");
	}
	return outcome;
}

/* The outcome is told only if the command writes its output. Otherwise the command says enough. */
static int link_plainly(const struct link_request *request, const struct linker_line *line,
			const struct outcome *outcome, char *const *environment, GError **error)
{
	struct witness output = witness_file(line_output(line));
	g_auto(Step) step = { 0 };

	if (!step_run(&step, request->command, environment, false, error))
		return -1;
	if (step.status || !witness_saw_writing(&output))
		return step.status;
	if (request->strict && outcome->kind == OUTCOME_FAILED) {
		witness_remove_written(&output);
		return fail(error, "%s cannot be ordered: %s", output.path, outcome->reason);
	}
	say("%s%s is not ordered: %s", outcome->kind == OUTCOME_FAILED ? "warning: " : "",
	    output.path, outcome->reason);
	dependencies_add_profile(line, request->input);
	return 0;
}

static int link_wanted(const struct link_request *request, const struct driver *driver,
		       char *const *nested_environment, GError **error)
{
	bool has_profile = g_file_test(request->input, G_FILE_TEST_EXISTS);
	struct witness output = witness_file(line_output(&driver->line));
	struct outcome outcome = has_profile ?
					 try_ordering(request, driver) :
					 (struct outcome){ OUTCOME_NOTHING_TO_DO,
							   g_strdup_printf("there is no profile %s",
									   request->input) };
	g_autofree char *reason = outcome.reason;

	if (outcome.kind == OUTCOME_ORDERED) {
		dependencies_add_profile(&driver->line, request->input);
		return 0;
	}
	/* One that is left behind would look up to date to make. */
	witness_remove_written(&output);
	if (outcome.kind == OUTCOME_BAD_PROFILE)
		return fail(error, "%s", reason);
	return link_plainly(request, &driver->line, &outcome,
			    has_profile ? nested_environment : environ, error);
}

/* The option goes into the command itself, so a plain link has it too. */
static int link_packed(const struct link_request *request, const struct driver *driver,
		       char *const *nested_environment, GError **error)
{
	g_auto(GStrv) command = driver_command_packing(driver, request->command);
	g_autoptr(GError) obstacle = NULL;
	g_autofree char *version = NULL;
	const struct linker *linker =
		linker_identify(&driver->line, driver->linker_environment, &version, &obstacle);
	struct link_request packed = *request;
	int status;

	if (linker && packing_is_possible(&driver->line, linker, version, &obstacle))
		packed.command = command;
	status = link_wanted(&packed, driver, nested_environment, error);
	if (obstacle && !status)
		say("warning: the relocations of %s are not packed: %s", line_output(&driver->line),
		    obstacle->message);
	return status;
}

static int run_unknown(const struct link_request *request, GError **error)
{
	g_auto(Step) step = { 0 };

	if (!step_run(&step, request->command, environ, false, error))
		return -1;
	if (step.status)
		return step.status;
	if (request->strict)
		return fail(error, "nothing is ordered: %s is not gcc, clang or a linker",
			    *request->command);
	say("warning: nothing is ordered: %s is not gcc, clang or a linker", *request->command);
	return 0;
}

/* A shell or make tells an interrupted command from a failed one. */
static void die_if_interrupted(void)
{
	sigset_t set;

	if (!step_interruption())
		return;
	sigemptyset(&set);
	sigaddset(&set, step_interruption());
	sigprocmask(SIG_UNBLOCK, &set, NULL);
	raise(step_interruption());
}

static int replace_us(const struct link_request *request, GError **error)
{
	child_replace_us(request->command, error);
	return -1;
}

int link_run(const struct link_request *request, GError **error)
{
	g_auto(GStrv) nested = g_environ_setenv(g_get_environ(), LINKING_VARIABLE, "1", true);
	g_auto(Driver) driver = { 0 };
	int status;

	/* A build helper and a packager's CC may both have put us in one command. */
	if (g_getenv(LINKING_VARIABLE) || !driver_can_ask(request->command))
		return replace_us(request, error);
	if (!driver_ask(&driver, request->command, nested, error))
		status = -1;
	else if (driver.kind == DRIVER_UNKNOWN)
		status = run_unknown(request, error);
	else if (is_wanted(request, &driver))
		status = (request->packs_relocations ? link_packed : link_wanted)(request, &driver,
										  nested, error);
	else
		status = replace_us(request, error);
	die_if_interrupted();
	return status;
}
