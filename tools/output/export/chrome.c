/* SPDX-License-Identifier: MIT */
/* Chrome's trace events, for Perfetto: one complete event for each call, written as it ends. */
#include "base/progress.h"
#include "base/text.h"
#include "output/export/export.h"
#include "output/json-value.h"

#define FLUSH_BYTES (64 << 10)
#define NS_PER_US 1000

struct tracer {
	struct log_sink sink;
	FILE *stream;
	GString *out;
	const struct log_set *set;
	struct log_run *run;
	char **labels; /* by function: its fields, as JSON */
	char *place; /* the thread's */
	GArray *starts; /* by depth, in a log with no times */
	uint64_t event_ns; /* there, each entry and exit takes a microsecond */
	bool has_events;
};

static char *as_json_string(const char *text)
{
	json_object *string = json_text(text);
	char *quoted =
		g_strdup(json_object_to_json_string_ext(string, JSON_C_TO_STRING_NOSLASHESCAPE));

	json_object_put(string);
	return quoted;
}

static const char *label_of(struct tracer *tracer, uint32_t function)
{
	const struct log_names *names = &tracer->run->names;

	if (!tracer->labels[function]) {
		g_autofree char *name = as_json_string(log_function_display(names, function));
		g_autofree char *module = as_json_string(log_function_at(names, function)->module);

		tracer->labels[function] =
			g_strdup_printf("\"ph\":\"X\",\"name\":%s,\"cat\":%s", name, module);
	}
	return tracer->labels[function];
}

static void put_time(GString *out, const char *key, uint64_t ns)
{
	const char fraction[] = { '.', (char)('0' + ns / 100 % 10), (char)('0' + ns / 10 % 10),
				  (char)('0' + ns % 10) };

	g_string_append(out, key);
	text_append_number(out, ns / NS_PER_US);
	g_string_append_len(out, fraction, sizeof(fraction));
}

static void flush(struct tracer *tracer)
{
	fwrite(tracer->out->str, 1, tracer->out->len, tracer->stream);
	g_string_truncate(tracer->out, 0);
	tracer->sink.is_done = ferror(tracer->stream);
}

static void begin_event(struct tracer *tracer, const char *fields)
{
	if (tracer->out->len >= FLUSH_BYTES)
		flush(tracer);
	g_string_append(tracer->out, tracer->has_events ? ",\n{" : "\n{");
	g_string_append(tracer->out, fields);
	g_string_append(tracer->out, tracer->place);
	tracer->has_events = true;
}

static uint64_t moment(struct tracer *tracer, uint64_t ns)
{
	const struct log_header *header = &tracer->run->header;

	return header->timed ? header->origin_ns - tracer->set->origin_ns + ns :
			       (tracer->event_ns += NS_PER_US);
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct tracer *tracer = (struct tracer *)sink;

	if (call->depth >= tracer->starts->len)
		g_array_set_size(tracer->starts, call->depth + 1);
	g_array_index(tracer->starts, uint64_t, call->depth) = moment(tracer, call->start_ns);
}

static void leave(struct log_sink *sink, const struct log_call *call, uint64_t end_ns)
{
	struct tracer *tracer = (struct tracer *)sink;
	uint64_t start = g_array_index(tracer->starts, uint64_t, call->depth);

	if (call->is_resumed)
		return;
	begin_event(tracer, label_of(tracer, call->function));
	put_time(tracer->out, ",\"ts\":", start);
	put_time(tracer->out, ",\"dur\":", moment(tracer, end_ns) - start);
	g_string_append(tracer->out,
			call->is_unfinished ? ",\"args\":{\"unfinished\":true}}" : "}");
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	struct tracer *tracer = (struct tracer *)sink;

	begin_event(tracer, "\"ph\":\"i\",\"s\":\"t\",\"name\":\"calls lost\"");
	put_time(tracer->out, ",\"ts\":", moment(tracer, loss->at_ns));
	g_string_append_printf(tracer->out, ",\"args\":{\"calls\":%" PRIu64 "}}", loss->calls);
}

static char *title_of(const struct log_run *run, const struct log_thread *thread)
{
	g_autofree char *title =
		g_strdup_printf("run %u, thread %u%s%s", run->number, thread->number,
				thread->name ? ": " : "", thread->name ? thread->name : "");

	return as_json_string(title);
}

static void trace_thread(struct tracer *tracer, const struct log_thread *thread)
{
	g_autofree char *program = as_json_string(tracer->run->names.program);
	g_autofree char *title = title_of(tracer->run, thread);
	g_autofree char *place = g_strdup_printf(",\"pid\":%u,\"tid\":%u",
						 thread->tid ? thread->pid : tracer->run->number,
						 thread->tid ? thread->tid : thread->number);

	tracer->place = place;
	begin_event(tracer, "\"ph\":\"M\",\"name\":\"process_name\"");
	g_string_append_printf(tracer->out, ",\"args\":{\"name\":%s}}", program);
	begin_event(tracer, "\"ph\":\"M\",\"name\":\"thread_name\"");
	g_string_append_printf(tracer->out, ",\"args\":{\"name\":%s}}", title);
	log_replay(tracer->run, thread, 0, &tracer->sink);
}

static bool trace_run(struct log_run *run, void *context)
{
	struct tracer *tracer = context;
	g_autoptr(GPtrArray) labels = g_ptr_array_new_with_free_func(g_free);

	g_ptr_array_set_size(labels, (int)run->names.functions->len);
	tracer->run = run;
	tracer->labels = (char **)labels->pdata;
	for (guint i = 0; i < run->threads->len && !tracer->sink.is_done; i++)
		trace_thread(tracer, log_thread_at(run, i));
	return !tracer->sink.is_done;
}

bool output_chrome(FILE *stream, const struct export_job *job, GError **error)
{
	g_autoptr(GString) out = g_string_new("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[");
	g_autoptr(GArray) starts = g_array_new(false, false, sizeof(uint64_t));
	struct tracer tracer = { .sink = { .enter = enter, .leave = leave, .lose = lose },
				 .stream = stream,
				 .out = out,
				 .set = job->logs,
				 .starts = starts };
	bool is_whole;

	log_set_warn_of_untimed(job->logs, "each entry and exit there is drawn as a microsecond");
	if (!job->logs->timed_runs)
		say("the log has no times, so each entry and exit is drawn as a microsecond; "
		    "record with --log=timed for real ones");
	progress_begin("writing the trace", job->logs->calls);
	is_whole = log_set_visit(job->logs, trace_run, &tracer, error);
	progress_end();
	g_string_append(out, "\n]}\n");
	flush(&tracer);
	return is_whole;
}
