/* SPDX-License-Identifier: MIT */
#include "measure/measure.h"

#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "elf/file.h"
#include "measure/baseline.h"
#include "measure/counted-run.h"
#include "store/input.h"

static void measured_module_clear(void *module)
{
	g_free(((struct measured_module *)module)->name);
}

static struct measured_build *measured_build_new(char **command)
{
	struct measured_build *build = g_new0(struct measured_build, 1);

	build->invocation = (struct invocation){ g_strdupv(command), g_get_environ() };
	page_count_init(&build->count);
	build->measurement = (struct measurement){
		.command = build->invocation.arguments,
		.program = build->invocation.arguments[0],
		.modules = g_array_new(false, false, sizeof(struct measured_module)),
		.memory = &build->breakdown.memory,
		.peak_kib = g_array_new(false, false, sizeof(double)),
		.cold_ms = g_array_new(false, false, sizeof(double)),
		.warm_ms = g_array_new(false, false, sizeof(double)),
	};
	g_array_set_clear_func(build->measurement.modules, measured_module_clear);
	return build;
}

void measured_build_free(struct measured_build *build)
{
	for (struct measured_build *next; build; build = next) {
		next = build->baseline;
		g_strfreev(build->invocation.arguments);
		g_strfreev(build->invocation.environment);
		page_count_clear(&build->count);
		breakdown_clear(&build->breakdown);
		g_array_unref(build->measurement.modules);
		g_array_unref(build->measurement.peak_kib);
		g_array_unref(build->measurement.cold_ms);
		g_array_unref(build->measurement.warm_ms);
		g_free(build);
	}
}

static char *module_name(const char *path)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);

	return file ? elf_file_module_name(file, path) : g_path_get_basename(path);
}

static bool add_baseline(struct measured_build *build, const char *program, GError **error)
{
	struct measured_build *baseline = measured_build_new(build->invocation.arguments);

	build->baseline = baseline;
	build->measurement.baseline = &baseline->measurement;
	baseline->measurement.program = program;
	return baseline_apply(&baseline->invocation, program, error);
}

static bool prepare(const struct measure_request *request, GError **error)
{
	const struct invocation shell = { (char *[]){ "/bin/sh", "-c", request->prepare, NULL },
					  environ };
	struct timed_run run = { 0 };

	if (request->prepare && !timing_run(&shell, &run, error))
		return false;
	lseek(STDIN_FILENO, request->input_start, SEEK_SET);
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
	build->status = counted_run(&build->invocation, request->baseline, &build->count,
				    &build->breakdown, error);
	for (guint i = 0; build->status >= 0 && i < count->modules->len; i++) {
		const struct counted_module *module = count->modules->pdata[i];
		struct module_figures figures = counted_module_figures(module);
		struct measured_module row = { module->path,	    module_name(module->path),
					       figures.pages,	    figures.windows,
					       figures.total_pages, figures.rss_kib };

		g_array_append_val(build->measurement.modules, row);
		if (figures.rss_kib != ABSENT)
			breakdown_restore_code(&build->breakdown, module->path, figures.rss_kib);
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
static bool is_own(const struct measured_build *build, const struct measured_build *other,
		   const struct counted_module *module)
{
	return module == build->count.executable || !uses(other, module->path);
}

static bool evict(const struct measured_build *build, const struct measured_build *other)
{
	bool evicted = false;

	for (guint i = 0; i < build->count.modules->len; i++)
		if (is_own(build, other, build->count.modules->pdata[i]))
			evicted |= timing_evict(build->count.modules->pdata[i]);
	return evicted;
}

/* Figures mean nothing unless every run does the same. */
static bool check_status(const struct measured_build *build, int status, GError **error)
{
	return status == build->status ||
	       fail(error,
		    "%s ended with %d, and before with %d; --prepare can reset what a run changes",
		    build->measurement.program, status, build->status);
}

/* `times` is NULL if it is not to count. */
static bool time_once(const struct measured_build *build, GArray *times, GError **error)
{
	struct timed_run run;

	if (!timing_run(&build->invocation, &run, error) || !check_status(build, run.status, error))
		return false;
	if (times)
		g_array_append_val(times, run.ms);
	return true;
}

/* wait4() would give no less than our own size, which a child has until its exec. */
static bool weigh_once(struct measured_build *build, GError **error)
{
	double peak_kib;
	int status;

	breakdown_clear(&build->breakdown);
	status = counted_run(&build->invocation, true, NULL, &build->breakdown, error);
	peak_kib = (double)build->breakdown.peak_kib;
	if (peak_kib > 0)
		g_array_append_val(build->measurement.peak_kib, peak_kib);
	return status >= 0 && check_status(build, status, error);
}

static void note_cold_reads(const struct measured_build *build, const struct measured_build *other)
{
	for (guint i = 0; i < build->count.modules->len; i++) {
		const struct counted_module *module = build->count.modules->pdata[i];
		struct module_memory *memory = memory_find(&build->breakdown.memory, module->path);

		if (memory && is_own(build, other, module))
			memory->cold_kib = timing_cached_kib(module);
	}
}

/* How a file came into the page cache changes what a fault maps, so both builds come in alike. */
static bool take_turn(const struct measure_request *request, struct measured_build *build,
		      const struct measured_build *other, GError **error)
{
	bool is_cold;

	if (!prepare(request, error))
		return false;
	is_cold = evict(build, other);
	if (!time_once(build, is_cold ? build->measurement.cold_ms : NULL, error) ||
	    !prepare(request, error) || !time_once(build, build->measurement.warm_ms, error) ||
	    !prepare(request, error) || !weigh_once(build, error))
		return false;
	if (is_cold)
		note_cold_reads(build, other);
	return true;
}

/* Otherwise the baseline would be the same program with a library more. */
static bool check_library(const struct measure_request *request, const struct measured_build *build,
			  GError **error)
{
	g_autofree char *name =
		baseline_is_library(request->baseline) ? module_name(request->baseline) : NULL;
	const GArray *modules = build->measurement.modules;

	for (guint i = 0; name && i < modules->len; i++)
		if (g_str_equal(g_array_index(modules, struct measured_module, i).name, name))
			return true;
	return !name || fail(error, "%s uses no library with the SONAME of %s, which is %s",
			     build->measurement.program, request->baseline, name);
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
	if (!count_pages(request, build, error) || !check_library(request, build, error))
		return false;
	if (build->status != baseline->status)
		return fail(
			error,
			"%s ended with %d, but %s with %d, so they cannot be compared; --prepare can reset what a run changes",
			build->measurement.program, build->status, request->baseline,
			baseline->status);
	for (uint64_t i = 0; i < 2 * request->runs; i++)
		if (!take_turn(request, builds[i % 2], builds[1 - i % 2], error))
			return false;
	if (!build->measurement.cold_ms->len || !baseline->measurement.cold_ms->len)
		say("there are no cold starts: the builds stay in the page cache, as on tmpfs or while in use");
	return true;
}

void measured_build_say_failure(const struct measured_build *build)
{
	g_autofree char *command = text_for_shell_command(build->measurement.command);

	if (build->status)
		say("%s ended with status %d; the figures are for what it did until then", command,
		    build->status);
}

struct measure_request measure_request_new(void)
{
	return (struct measure_request){ .input_start = lseek(STDIN_FILENO, 0, SEEK_CUR) };
}

struct measured_build *measure_command(const struct measure_request *request, char **command,
				       GError **error)
{
	g_autoptr(MeasuredBuild) build = measured_build_new(command);

	if (!spares_program(request, *command, error) ||
	    !spares_program(request, request->baseline, error) ||
	    !spares(request, request->baseline, error))
		return NULL;
	if (request->baseline ? !add_baseline(build, request->baseline, error) ||
					!compare(request, build, build->baseline, error) :
				!count_pages(request, build, error))
		return NULL;
	return g_steal_pointer(&build);
}
