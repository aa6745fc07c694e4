/* SPDX-License-Identifier: MIT */
#include <string.h>
#include <unistd.h>

#include "base/choice.h"
#include "base/file.h"
#include "base/output-file.h"
#include "cmd/command.h"
#include "measure/counted-run.h"
#include "measure/timing.h"
#include "output/report/measurement.h"

#define DEFAULT_RUNS 10
#define MAX_RUNS 10000

static const struct format {
	const char *name;
	void (*write)(GString *out, const struct measurement *measurement,
		      const struct measurement *baseline);
} formats[] = { { "table", output_measurement_table }, { "json", output_measurement_json } };

struct request {
	const struct format *format;
	char *output, *baseline, *prepare;
	uint64_t runs;
};

/* One build. */
typedef struct trial {
	char **arguments;
	int status;
	struct page_count count;
	struct measurement measurement;
} Trial;

static void trial_init(struct trial *trial, char **arguments, const char *program)
{
	trial->arguments = g_strdupv(arguments);
	g_free(trial->arguments[0]);
	trial->arguments[0] = g_strdup(program);
	page_count_init(&trial->count);
	trial->measurement = (struct measurement){
		trial->arguments[0], g_array_new(false, false, sizeof(struct measured_module)),
		g_array_new(false, false, sizeof(double)),
		g_array_new(false, false, sizeof(double)), g_array_new(false, false, sizeof(double))
	};
}

static void trial_clear(struct trial *trial)
{
	if (!trial->arguments)
		return;
	g_strfreev(trial->arguments);
	page_count_clear(&trial->count);
	g_array_unref(trial->measurement.modules);
	g_array_unref(trial->measurement.peak_kib);
	g_array_unref(trial->measurement.cold_ms);
	g_array_unref(trial->measurement.warm_ms);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

static bool prepare(const struct request *request, GError **error)
{
	struct timed_run run = { 0 };

	if (request->prepare &&
	    !timing_run((char *[]){ "/bin/sh", "-c", request->prepare, NULL }, &run, error))
		return false;
	return !run.status || fail(error, "the command of --prepare exited with %d", run.status);
}

static bool count_pages(const struct request *request, struct trial *trial, GError **error)
{
	const struct page_count *count = &trial->count;

	if (!prepare(request, error))
		return false;
	trial->status = counted_run(trial->arguments, request->baseline, &trial->count, error);
	for (guint i = 0; trial->status >= 0 && i < count->modules->len; i++) {
		const struct counted_module *module = count->modules->pdata[i];
		struct module_figures figures = counted_module_figures(module);
		struct measured_module row = { module->path, figures.pages, figures.windows,
					       figures.total_pages, figures.rss_kib };
		GArray *rows = trial->measurement.modules;

		g_array_insert_vals(rows, module == count->executable ? 0 : rows->len, &row, 1);
		if (module->problem)
			say("%s is not counted: %s", module->path, module->problem);
	}
	if (count->unread)
		say("some processes are not counted, since they are privileged or not dumpable");
	return trial->status >= 0;
}

static bool uses(const struct trial *trial, const char *path)
{
	for (guint i = 0; i < trial->count.modules->len; i++)
		if (!strcmp(((struct counted_module *)trial->count.modules->pdata[i])->path, path))
			return true;
	return false;
}

/* What both builds use, such as the C library, is in use elsewhere too. */
static bool evict(const struct trial *trial, const struct trial *other)
{
	bool evicted = false;

	for (guint i = 0; i < trial->count.modules->len; i++) {
		const struct counted_module *module = trial->count.modules->pdata[i];

		if (module == trial->count.executable || !uses(other, module->path))
			evicted |= timing_evict(module);
	}
	return evicted;
}

/* Times mean nothing unless every run does the same. */
static bool time_once(const struct request *request, struct trial *trial, const struct trial *other,
		      bool cold, GError **error)
{
	struct measurement *measurement = &trial->measurement;
	struct timed_run run;
	double peak_kib;
	bool evicted;

	if (!prepare(request, error))
		return false;
	evicted = cold && evict(trial, other);
	if (!timing_run(trial->arguments, &run, error))
		return false;
	if (run.status != trial->status)
		return fail(
			error,
			"%s ended with %d, and before with %d; --prepare can reset what a run changes",
			trial->arguments[0], run.status, trial->status);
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
static bool compare(const struct request *request, struct trial *trial, struct trial *baseline,
		    GError **error)
{
	struct trial *const trials[] = { baseline, trial };

	if (!count_pages(request, baseline, error))
		return false;
	if (baseline->status > 128)
		return fail(error, "%s was ended by signal %d", request->baseline,
			    baseline->status - 128);
	if (!count_pages(request, trial, error))
		return false;
	if (trial->status != baseline->status)
		return fail(
			error,
			"%s ended with %d, but %s with %d, so they cannot be compared; --prepare can reset what a run changes",
			trial->arguments[0], trial->status, request->baseline, baseline->status);
	for (uint64_t i = 0; i < 2 * request->runs; i++)
		if (!time_once(request, trials[i % 2], trials[1 - i % 2], true, error) ||
		    !time_once(request, trials[i % 2], trials[1 - i % 2], false, error))
			return false;
	if (!trial->measurement.cold_ms->len || !baseline->measurement.cold_ms->len)
		say("there are no cold starts: the builds stay in the page cache, as on tmpfs or while in use");
	return true;
}

static int measure(const struct request *request, char **arguments, GError **error)
{
	g_auto(Trial) trial = { 0 }, baseline = { 0 };
	g_autoptr(GString) out = g_string_new(NULL);

	trial_init(&trial, arguments, arguments[0]);
	if (request->baseline)
		trial_init(&baseline, arguments, request->baseline);
	if (request->baseline ? !compare(request, &trial, &baseline, error) :
				!count_pages(request, &trial, error))
		return -1;
	request->format->write(out, &trial.measurement,
			       request->baseline ? &baseline.measurement : NULL);
	return output_file_write(request->output, out, error) ? trial.status : -1;
}

/* Before the command runs, since that may take long and change things. */
static bool check_output(const char *path, GError **error)
{
	g_autofree char *directory = path ? g_path_get_dirname(path) : NULL;

	if (path && g_file_test(path, G_FILE_TEST_IS_DIR))
		return fail(error, "-o names %s, which is a directory", path);
	return !path || !access(g_file_test(path, G_FILE_TEST_EXISTS) ? path : directory, W_OK) ||
	       fail_errno(error, "cannot write %s", path);
}

static bool check_request(struct request *request, char **program, const char *format,
			  const char *runs, GError **error)
{
	if (!*program)
		return fail_usage(error,
				  "name the command to measure: hotorder measure -- COMMAND...");
	if (runs && !request->baseline)
		return fail_usage(error, "--runs needs --baseline: a single build is run once");
	request->format = CHOOSE(formats, "format", format, error);
	return request->format &&
	       (!runs || parse_number(runs, "--runs", 1, MAX_RUNS, &request->runs, error)) &&
	       check_output(request->output, error);
}

static int run(const struct command *command, char **arguments, GError **error)
{
	g_autofree char *format = NULL, *runs = NULL;
	struct request request = { .runs = DEFAULT_RUNS };
	const GOptionEntry options[] = {
		OPTION_TEXT("format", 0, &format, "FORMAT", "table (the default) or json"),
		OPTION_TEXT("output", 'o', &request.output, "FILE",
			    "Write to FILE instead of standard output"),
		OPTION_TEXT("baseline", 0, &request.baseline, "PROGRAM",
			    "Compare with this other build, given the same arguments"),
		OPTION_TEXT("runs", 0, &runs, "N",
			    "Time each build N times cold and N times warm (default: 10)"),
		OPTION_TEXT("prepare", 0, &request.prepare, "COMMAND",
			    "Run this shell command before each run"),
		G_OPTION_ENTRY_NULL,
	};
	g_auto(GStrv) program = command_parse(command, arguments, options, NULL, error);
	int status = program && check_request(&request, program, format, runs, error) ?
			     measure(&request, program, error) :
			     -1;

	g_free(request.output);
	g_free(request.baseline);
	g_free(request.prepare);
	return status;
}

const struct command command_measure = {
	.name = "measure",
	.arguments = "[--] COMMAND...",
	.summary = "Count the pages of code that a command executes, or compare two builds",
	.run = run,
	.runs_program = true,
};
