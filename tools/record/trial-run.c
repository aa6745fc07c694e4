/* SPDX-License-Identifier: MIT */
#include "record/trial-run.h"

#include <fcntl.h>
#include <unistd.h>

#include "base/file.h"
#include "record-format.h"

static char *quote_path(const char *path)
{
	g_autofree char *no_option = g_strconcat(*path == '-' ? "./" : "", path, NULL);

	return text_for_shell(no_option);
}

static char *merge_command(const struct trial_request *request)
{
	g_autofree char *profile = quote_path(*input_paths(request->input));
	g_autofree char *run = quote_path(request->output);

	return g_strdup_printf("hotorder merge -o %s %s %s", profile, profile, run);
}

/* Recording moves DIR to DIR.old, and deletes what was there. */
static bool check_output(const struct trial_request *request, GError **error)
{
	g_autofree char *output = g_canonicalize_filename(request->output, NULL);
	g_autofree char *real = realpath(output, NULL);
	g_autofree char *beside = g_strconcat(output, ".old", NULL);
	g_autofree char *beside_real = g_strconcat(real ? real : output, ".old", NULL);

	for (const char *const *path = input_paths(request->input); *path; path++)
		if (path_is_within(*path, output) || path_is_within(*path, beside) ||
		    path_is_within(*path, beside_real))
			return fail(error,
				    "-o %s would replace the training; name another directory",
				    request->output);
	return true;
}

/* What runs may be a stripped copy. */
static struct symbol_sources *sources_with(const struct release *release, char **symbols,
					   GError **error)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) paths = NULL;

	g_strv_builder_add(builder, release->path);
	if (symbols)
		g_strv_builder_addv(builder, (const char **)symbols);
	paths = g_strv_builder_end(builder);
	return symbol_sources_new(paths, error);
}

static struct profile *record(struct trial *trial, const struct release *release,
			      const struct trial_request *request, const char *directory,
			      GError **error)
{
	g_autoptr(SymbolSources) sources = sources_with(release, request->input->symbols, error);
	const struct recording recording = { request->command,		 directory, NULL,
					     RECORD_DEFAULT_INTERVAL_MS, false,	    true };
	struct unmodified_settings settings = request->settings;
	GError *failure = NULL;

	if (!sources)
		return NULL;
	settings.request.selection.build_id = release->id;
	settings.request.selection.sources = sources;
	settings.request.interval_ms = recording.interval_ms;
	settings.is_trial = true;
	trial->status = record_unmodified(&recording, &settings, &failure);
	if (!failure)
		return input_read_one(directory, sources, error);
	g_propagate_error(error, failure);
	return NULL;
}

/* Returns a descriptor for restore_output(). */
static int send_output_to_stderr(void)
{
	const int kept = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);

	dup2(STDERR_FILENO, STDOUT_FILENO);
	return kept;
}

static void restore_output(int kept)
{
	dup2(kept, STDOUT_FILENO);
	close(kept);
}

bool trial_run(struct trial *trial, const struct fitting *fitting,
	       const struct trial_request *request, GError **error)
{
	g_autofree char *scratch = NULL, *directory = NULL;
	struct profile *recording;
	int kept;

	if (request->output ? !check_output(request, error) :
			      !(scratch = g_dir_make_tmp("hotorder-XXXXXX", error)))
		return false;
	directory = scratch ? g_build_filename(scratch, "run", NULL) : g_strdup(request->output);
	kept = request->reserves_output ? send_output_to_stderr() : -1;
	recording = record(trial, fitting->release, request, directory, error);
	if (kept >= 0)
		restore_output(kept);
	if (scratch)
		tree_remove(scratch);
	else
		trial->merge_command = merge_command(request);
	return recording && trial_compare(trial, fitting, recording, error);
}
