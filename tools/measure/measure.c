/* SPDX-License-Identifier: MIT */
#include "measure/measure.h"

#include <string.h>

#include "measure/counted-run.h"
#include "measure/timing.h"
#include "store/input.h"

typedef struct measured_build {
	char **arguments;
	int status;
	struct page_count count;
	struct measurement measurement;
} MeasuredBuild;

static void measured_build_init(struct measured_build *build, char **arguments, const char *program)
{
	build->arguments = g_strdupv(arguments);
	g_free(build->arguments[0]);
	build->arguments[0] = g_strdup(program);
	page_count_init(&build->count);
	build->measurement = (struct measurement){
		build->arguments[0], g_array_new(false, false, sizeof(struct measured_module)),
		g_array_new(false, false, sizeof(double)),
		g_array_new(false, false, sizeof(double)), g_array_new(false, false, sizeof(double))
	};
}

static void measured_build_clear(struct measured_build *build)
{
	if (!build->arguments)
		return;
	g_strfreev(build->arguments);
	page_count_clear(&build->count);
	g_array_unref(build->measurement.modules);
	g_array_unref(build->measurement.peak_kib);
	g_array_unref(build->measurement.cold_ms);
	g_array_unref(build->measurement.warm_ms);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(MeasuredBuild, measured_build_clear)

static bool prepare(const struct measure_request *request, GError **error)
{
	struct timed_run run = { 0 };

	if (request->prepare &&
	    !timing_run((char *[]){ "/bin/sh", "-c", request->prepare, NULL }, &run, error))
		return false;
	return !run.status || fail(error, "the command of --prepare exited with %d", run.status);
}

static bool spares(const struct measure_request *request, const char *binary, GError **error)
{
	return input_check_output(&(struct input_options){ 0 }, binary, request->output, error);
}

static bool spares_program(const struct measure_request *request, const char *name, GError **error)
{
	g_autofree char *path = name ? g_find_program_in_path(name) : NULL;

	return spares(request, path, error);
}

/* Only a run shows the libraries, and the program behind a script or a wrapper. */
static bool spares_modules(const struct measure_request *request, const struct page_count *count,
			   GError **error)
{
	for (guint i = 0; i < count->modules->len; i++)
		if (!spares(request, ((struct counted_module *)count->modules->pdata[i])->path,
			    error))
			return false;
	return true;
}

static bool count_pages(const struct measure_request *request, struct measured_build *build,
			GError **error)
{
	const struct page_count *count = &build->count;

	if (!prepare(request, error))
		return false;
	build->status = counted_run(build->arguments, request->baseline, &build->count, error);
	for (guint i = 0; build->status >= 0 && i < count->modules->len; i++) {
		const struct counted_module *module = count->modules->pdata[i];
		struct module_figures figures = counted_module_figures(module);
		struct measured_module row = { module->path, figures.pages, figures.windows,
					       figures.total_pages, figures.rss_kib };
		GArray *rows = build->measurement.modules;

		g_array_insert_vals(rows, module == count->executable ? 0 : rows->len, &row, 1);
		if (module->problem)
			say("%s is not counted: %s", module->path, module->problem);
	}
	if (count->unread)
		say("some processes are not counted, since they are privileged or not dumpable");
	return build->status >= 0 && spares_modules(request, count, error);
}

static bool uses(const struct measured_build *build, const char *path)
{
	for (guint i = 0; i < build->count.modules->len; i++)
		if (!strcmp(((struct counted_module *)build->count.modules->pdata[i])->path, path))
			return true;
	return false;
}

/* What both builds use, such as the C library, is in use elsewhere too. */
static bool evict(const struct measured_build *build, const struct measured_build *other)
{
	bool evicted = false;

	for (guint i = 0; i < build->count.modules->len; i++) {
		const struct counted_module *module = build->count.modules->pdata[i];

		if (module == build->count.executable || !uses(other, module->path))
			evicted |= timing_evict(module);
	}
	return evicted;
}

/* Times mean nothing unless every run does the same. */
static bool time_once(const struct measure_request *request, struct measured_build *build,
		      const struct measured_build *other, bool cold, GError **error)
{
	struct measurement *measurement = &build->measurement;
	struct timed_run run;
	double peak_kib;
	bool evicted;

	if (!prepare(request, error))
		return false;
	evicted = cold && evict(build, other);
	if (!timing_run(build->arguments, &run, error))
		return false;
	if (run.status != build->status)
		return fail(
			error,
			"%s ended with %d, and before with %d; --prepare can reset what a run changes",
			build->arguments[0], run.status, build->status);
	peak_kib = (double)run.peak_kib;
	if (evicted)
		g_array_append_val(measurement->cold_ms, run.ms);
	if (!cold) {
		g_array_append_val(measurement->warm_ms, run.ms);
		g_array_append_val(measurement->peak_kib, peak_kib);
	}
	return true;
}

/* The builds take turns, so that a change in the machine's load falls on both. */
static bool compare(const struct measure_request *request, struct measured_build *build,
		    struct measured_build *baseline, GError **error)
{
	struct measured_build *const builds[] = { baseline, build };

	if (!count_pages(request, baseline, error))
		return false;
	if (baseline->status > 128)
		return fail(error, "%s was ended by signal %d", request->baseline,
			    baseline->status - 128);
	if (!count_pages(request, build, error))
		return false;
	if (build->status != baseline->status)
		return fail(
			error,
			"%s ended with %d, but %s with %d, so they cannot be compared; --prepare can reset what a run changes",
			build->arguments[0], build->status, request->baseline, baseline->status);
	for (uint64_t i = 0; i < 2 * request->runs; i++)
		if (!time_once(request, builds[i % 2], builds[1 - i % 2], true, error) ||
		    !time_once(request, builds[i % 2], builds[1 - i % 2], false, error))
			return false;
	if (!build->measurement.cold_ms->len || !baseline->measurement.cold_ms->len)
		say("there are no cold starts: the builds stay in the page cache, as on tmpfs or while in use");
	return true;
}

int measure_command(const struct measure_request *request, GString *out, GError **error)
{
	g_auto(MeasuredBuild) build = { 0 }, baseline = { 0 };

	if (!spares_program(request, request->command[0], error) ||
	    !spares_program(request, request->baseline, error))
		return -1;
	measured_build_init(&build, request->command, request->command[0]);
	if (request->baseline)
		measured_build_init(&baseline, request->command, request->baseline);
	if (request->baseline ? !compare(request, &build, &baseline, error) :
				!count_pages(request, &build, error))
		return -1;
	request->write(out, &build.measurement, request->baseline ? &baseline.measurement : NULL);
	return build.status;
}
