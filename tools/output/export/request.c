/* SPDX-License-Identifier: MIT */
#include "output/export/request.h"

#include "base/choice.h"
#include "base/output-file.h"
#include "output/export/relinking-source.h"

static const struct export_format formats[] = {
	{ "chrome", output_chrome, NEEDS_LOG },		{ "folded", output_folded, NEEDS_LOG },
	{ "callgrind", output_callgrind, NEEDS_CALLS }, { "dot", output_dot, NEEDS_CALLS },
	{ "html", output_html, NEEDS_NOTHING },
};

bool export_choose_format(struct export_request *request, const char *name, GError **error)
{
	g_autoptr(GString) names = g_string_new(NULL);

	if (name) {
		request->format = CHOOSE(formats, "format", name, error);
		return request->format;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
		g_string_append_printf(names, "%s%s", i ? "|" : "", formats[i].name);
	return fail_usage(error, "choose a format with --format %s", names->str);
}

void export_request_clear(struct export_request *request)
{
	fit_options_clear(&request->fit);
	g_free(request->output);
}

static bool check_needs(const struct export_format *format, const struct profile *profile,
			const struct log_set *logs, GError **error)
{
	uint64_t calls = profile_totals(profile, NULL).calls;

	if (format->needs == NEEDS_CALLS && !calls)
		return fail(error,
			    "%s needs call counts, and this profile has none; record a build that "
			    "has -finstrument-functions, or use --format html",
			    format->name);
	if (format->needs != NEEDS_LOG)
		return true;
	if (!log_set_require(logs, format->name, error))
		return false;
	log_set_warn_of_unlogged(logs, profile);
	return true;
}

bool export_write(const struct export_request *request, struct profile *profile, GError **error)
{
	const struct export_format *format = request->format;
	struct export_job job = request->job;
	g_autoptr(LogCosts) costs = NULL;
	g_auto(OutputFile) file = { 0 };
	g_auto(LogSet) logs = { 0 };
	bool is_exact;

	if (format->needs != NEEDS_NOTHING)
		log_set_init(&logs, job.inputs);
	if (!check_needs(format, profile, &logs, error))
		return false;
	is_exact = format->write == output_callgrind &&
		   log_set_covers(&logs, logs.calls, profile_totals(profile, NULL).calls);
	if (is_exact || (format->needs == NEEDS_CALLS && log_costs_have_new_edges(&logs, profile)))
		costs = log_costs_read(&logs, profile, true);
	if (is_exact)
		log_set_warn_of_untimed(&logs, "the export has none");
	job.profile = profile;
	job.logs = &logs;
	job.costs = is_exact ? costs : NULL;
	return output_file_open(&file, request->output, error) &&
	       format->write(file.stream, &job, error) && output_file_commit(&file, error);
}

bool export_write_fitted(const struct export_request *request, const struct fitting *fitting,
			 GError **error)
{
	g_autoptr(FitUnits) units = fit_units_new(fitting->fit, TELL_BY_FILE);
	g_autoptr(Relinking) relinking = relinking_new(
		&(struct relinking_source){ fitting, units, request->strategy, request->inputs,
					    request->job.symbols, &request->fit });
	struct export_request with_map = *request;

	for (guint i = 0; i < relinking->warnings->len; i++)
		say("warning: %s", (char *)relinking->warnings->pdata[i]);
	with_map.job.relinking = relinking;
	return export_write(&with_map, fitting->profile, error);
}
