/* SPDX-License-Identifier: MIT */
/*
 * Here we are the driver's linker, so the objects that it compiled last through
 * all our links, and the command is the linker's own. The real linker runs:
 *
 *   1. plainly, with a map, which gives the binary that the profile is fitted to;
 *   2. in order, after which the two outputs are compared;
 *   3. once more if the command strips, since the first two need their symbols.
 *
 * These write a draft, which is then renamed. Only if the draft's path has left
 * a trace does a last link write the output itself, as a plain one would.
 *
 * We always exit 0: a driver deletes what it takes for the output of a failed link.
 */
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/file.h"
#include "base/output-file.h"
#include "link/account.h"
#include "link/compare.h"
#include "link/copies.h"
#include "link/draft.h"
#include "link/handover.h"
#include "link/link.h"
#include "link/linker.h"
#include "link/markers.h"
#include "link/packing.h"
#include "link/step.h"
#include "store/input.h"

#define STRIPPING (1u << ARGUMENT_STRIP)
#define PLAIN_DEPENDENCIES "dependencies" /* this list stands: it names none of our files */

struct attempt {
	const char *scratch;
	struct assignment assignment;
	struct linker_line line;
	struct draft draft;
	char **c_environment; /* for what we read of the linker's words */
	const struct linker *linker;
	char *linker_version;
	struct fitting fitting;
	struct arrangement arrangement;
	struct outline *plain;
	GArray *markers;
	struct step plain_step;
};

static char *scratch_file(const struct attempt *attempt, const char *name)
{
	return g_build_filename(attempt->scratch, name, NULL);
}

static void hide_our_paths(const struct attempt *attempt, GString *text)
{
	copies_hide(text, attempt->scratch);
	draft_hide(&attempt->draft, text);
}

/* Copies a map or a list of dependencies, as a plain link would have written it. */
static bool pass_on(const struct attempt *attempt, const char *from, const char *to, GError **error)
{
	g_autoptr(GString) content = NULL;

	if (!to || !g_file_test(from, G_FILE_TEST_IS_REGULAR))
		return true;
	content = file_read(NULL, from, MAX_LINK_MAP_BYTES, error);
	if (!content)
		return false;
	hide_our_paths(attempt, content);
	return output_file_write(to, content, error);
}

static bool run_linker(const struct attempt *attempt, unsigned int without, const char *output,
		       const char *const *more, struct step *step, GError **error)
{
	g_autofree char *response_file = scratch_file(attempt, "arguments");
	g_auto(GStrv) command =
		line_command(&attempt->line, without, output, more, response_file, error);
	bool is_plain = step == &attempt->plain_step;
	g_autofree char *complaint = NULL;

	step_clear(step);
	if (!command ||
	    !step_run(step, command, is_plain ? attempt->c_environment : environ, true, error))
		return false;
	hide_our_paths(attempt, step->output);
	hide_our_paths(attempt, step->errors);
	if (!step->status)
		return true;
	complaint = step_complaint(step);
	return fail(error, "the link fails %s: %s", is_plain ? "with a map" : "in order",
		    complaint);
}

/* With -ffunction-sections, the functions of a source leave the labels that stood among them. */
static bool check_compiled_markers(const struct attempt *attempt, GError **error)
{
	for (guint i = 0; attempt->assignment.added_function_sections && i < attempt->markers->len;
	     i++) {
		const struct map_label *marker = marker_at(attempt->markers, i);
		g_autoptr(GPtrArray) anchors =
			marker_anchors(marker, attempt->fitting.release->link_map);

		for (guint j = 0; j < anchors->len; j++)
			if (!object_is_lasting(
				    ((const struct input_section *)anchors->pdata[j])->object))
				return fail(
					error,
					"the label %s marks a place among functions that are compiled "
					"without -ffunction-sections",
					marker->name);
	}
	return true;
}

static bool has_functions(const struct outline *outline)
{
	for (guint i = 0; i < outline->symbols->len; i++)
		if (outline_symbol(outline->symbols, i)->type == STT_FUNC &&
		    outline_symbol(outline->symbols, i)->is_code)
			return true;
	return false;
}

static bool has_no_order(GError **error, const char *reason, const char *detail)
{
	g_set_error(error, HOTORDER_ERROR, ERROR_NO_MATCH, "%s%s", detail, reason);
	return false;
}

static bool fit_plain_output(struct attempt *attempt, const char *map_path, GError **error)
{
	struct fitting *fitting = &attempt->fitting;
	g_autoptr(GArray) labels = markers_candidates(attempt->plain);
	struct link_map *map;

	if (!has_functions(attempt->plain))
		return has_no_order(error, "it has no functions", "");
	fitting->release = release_open(attempt->draft.path, NULL, error);
	map = fitting->release ? link_map_read(map_path, labels, error) : NULL;
	if (!map)
		return false;
	outline_narrow_text(attempt->plain, map);
	fitting->release->path = attempt->draft.output;
	release_set_link_map(fitting->release, map);
	if (!fitting_match(fitting, &(struct fit_options){ 0 }, NULL))
		return has_no_order(error, " is of other programs, or stale; train again",
				    attempt->assignment.input);
	arrangement_make(&attempt->arrangement, fitting->fit,
			 strategy_find(attempt->assignment.strategy, NULL), TELL_APART);
	attempt->markers = markers_choose(labels, attempt->plain, fitting->fit);
	return check_compiled_markers(attempt, error);
}

/* The last one that the command names counts. */
static void divert_dependencies(struct attempt *attempt, const char *name)
{
	g_autofree char *path = scratch_file(attempt, name);

	if (line_value(&attempt->line, ARGUMENT_DEPENDENCY_FILE))
		line_add(&attempt->line, "--dependency-file", path);
}

static bool link_plainly(struct attempt *attempt, GError **error)
{
	g_autofree char *map = scratch_file(attempt, "map");
	const char *more[] = { "-Map", map, "--no-demangle", attempt->linker->plain_option, NULL };

	divert_dependencies(attempt, PLAIN_DEPENDENCIES);
	if (!run_linker(attempt, STRIPPING | 1u << ARGUMENT_PRINT_MAP, attempt->draft.path, more,
			&attempt->plain_step, error))
		return false;
	if (!g_file_test(attempt->draft.path, G_FILE_TEST_IS_REGULAR))
		return fail(error, "the linker wrote no file of that name");
	attempt->plain = outline_read(attempt->draft.path, error);
	return attempt->plain && fit_plain_output(attempt, map, error);
}

static bool instruct_linker(struct attempt *attempt, const GArray *moves, GError **error)
{
	g_autofree char *order_file = scratch_file(attempt, "order");
	struct briefing briefing = {
		.line = &attempt->line,
		.moves = moves,
		.markers = attempt->markers,
		.release = attempt->fitting.release,
		.plain = attempt->plain,
		.verbose = attempt->plain_step.output->str,
		.scratch = attempt->scratch,
		.order_file = order_file,
	};

	divert_dependencies(attempt, "unused");
	return attempt->linker->instruct(&briefing, error) &&
	       account_check_obstacles(moves, attempt->linker->name, error);
}

/* Makes the output of a draft that has passed the check. `step` is left with the last link. */
static bool finish(struct attempt *attempt, struct step *step, GError **error)
{
	const struct linker_line *line = &attempt->line;
	const struct draft *draft = &attempt->draft;
	g_autofree char *dependencies = scratch_file(attempt, PLAIN_DEPENDENCIES);
	const char *map = line_value(line, ARGUMENT_MAP);
	bool must_link_in_place = draft_path_matters(draft, line);

	if (!must_link_in_place && line_value(line, ARGUMENT_STRIP)) {
		if (!run_linker(attempt, 0, draft->path, NULL, step, error))
			return false;
		must_link_in_place = draft_path_matters(draft, line);
	}
	if (!pass_on(attempt, dependencies, line_value(line, ARGUMENT_DEPENDENCY_FILE), error) ||
	    (must_link_in_place && !run_linker(attempt, 0, draft->output, NULL, step, error)))
		return false;
	pass_on(attempt, map, map, NULL);
	return must_link_in_place || draft_publish(draft, error);
}

static bool link_in_order(struct attempt *attempt, GError **error)
{
	const struct fit_units *units = attempt->arrangement.units;
	g_autoptr(GArray) moves = plan_moves(&attempt->arrangement, attempt->markers);
	g_autoptr(Outline) ordered = NULL;
	g_auto(Step) step = { 0 };
	struct account account = { .units = units,
				   .moves = moves,
				   .markers = attempt->markers,
				   .line = &attempt->line,
				   .linker = attempt->linker->name,
				   .quiet = attempt->assignment.quiet,
				   .before = fit_units_predict(units, NULL, false),
				   .planned = fit_units_predict(
					   units, attempt->arrangement.sequence, false) };

	if (!instruct_linker(attempt, moves, error) ||
	    !run_linker(attempt, STRIPPING, attempt->draft.path, NULL, &step, error))
		return false;
	ordered = outline_read(attempt->draft.path, error);
	if (!ordered || !outlines_agree(attempt->plain, ordered, attempt->markers, error))
		return false;
	account.achieved = account_footprint(&attempt->arrangement, attempt->plain, ordered);
	if (!account_check_gain(&account, error) || !finish(attempt, &step, error))
		return false;
	step_replay(&step);
	if (!attempt->assignment.quiet)
		fitting_say_gain(&attempt->fitting, &attempt->arrangement, account.achieved);
	if (!attempt->assignment.quiet &&
	    packing_is_possible(&attempt->line, attempt->linker, attempt->linker_version, NULL))
		account_suggest_packing(attempt->draft.output);
	account_warn(&account);
	fitting_warn(&attempt->fitting);
	return true;
}

static enum outcome_kind try_linking(struct attempt *attempt, GError **error)
{
	attempt->fitting.profile = input_read_one(attempt->assignment.input, NULL, error);
	if (!attempt->fitting.profile || !input_check_functions(attempt->fitting.profile, error))
		return OUTCOME_BAD_PROFILE;
	if (line_value(&attempt->line, ARGUMENT_ORDER)) {
		has_no_order(error, "the command has an ordering file of its own", "");
		return OUTCOME_NOTHING_TO_DO;
	}
	attempt->linker = linker_identify(&attempt->line, attempt->c_environment,
					  &attempt->linker_version, error);
	if (attempt->linker && draft_create(&attempt->draft, &attempt->line, error) &&
	    link_plainly(attempt, error) && link_in_order(attempt, error))
		return OUTCOME_ORDERED;
	return error_is(*error, ERROR_NO_MATCH) ? OUTCOME_NOTHING_TO_DO : OUTCOME_FAILED;
}

bool link_is_stand_in(const char *name)
{
	const char *scratch = g_getenv(LINKING_VARIABLE);

	return scratch && *scratch == '/' &&
	       (g_str_has_prefix(name, scratch) || g_str_has_prefix(name, SCRATCH_BY_NUMBER));
}

_Noreturn void link_stand_in(char *const *arguments)
{
	struct attempt attempt = { .scratch = g_getenv(LINKING_VARIABLE) };
	struct outcome outcome = { OUTCOME_FAILED, NULL };
	g_autoptr(GError) error = NULL;
	g_autoptr(GString) reason = NULL;

	/* A driver passes no signal on. And a linker that looks for itself must not find us. */
	prctl(PR_SET_PDEATHSIG, SIGTERM);
	unlink(*arguments);
	if (assignment_read(attempt.scratch, &attempt.assignment, &error)) {
		line_parse(&attempt.line, attempt.assignment.linker, arguments);
		attempt.c_environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
		outcome.kind = try_linking(&attempt, &error);
	}
	reason = g_string_new(error ? error->message : NULL);
	hide_our_paths(&attempt, reason);
	outcome.reason = reason->str;
	draft_clear(&attempt.draft);
	outcome_write(attempt.scratch, &outcome, NULL);
	_exit(0); /* freeing a large program's symbols one by one takes a while */
}
