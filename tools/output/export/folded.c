/* SPDX-License-Identifier: MIT */
/* Folded stacks, for flame graphs: "main;parse;read 120", with self time or else with calls. */
#include "base/arena.h"
#include "base/progress.h"
#include "base/text.h"
#include "output/export/export.h"

/* Past these, a call is charged to its caller. A line holds a whole stack, so depth costs dearly.
 */
#define MAX_DEPTH 1000
#define MAX_STACKS 10000000

struct stack {
	const struct stack *parent;
	const char *name; /* interned */
	uint64_t weight;
};

struct flame {
	struct log_sink sink;
	struct log_run *run;
	const char **names; /* by function */
	GStringChunk *strings;
	struct arena memory;
	GHashTable *index;
	GPtrArray *stacks; /* by first call */
	GPtrArray *open;
	uint64_t last_ns, folded_calls;
	bool is_timed;
};

static guint stack_hash(const void *key)
{
	const struct stack *stack = key;

	return (guint)record_mix((uintptr_t)stack->parent, (uintptr_t)stack->name << 20);
}

static gboolean stack_equal(const void *left, const void *right)
{
	const struct stack *a = left, *b = right;

	return a->parent == b->parent && a->name == b->name;
}

static const char *name_of(struct flame *flame, uint32_t function)
{
	if (!flame->names[function]) {
		g_autoptr(GString) name = g_string_new(NULL);

		text_append_printable(name, log_function_display(&flame->run->names, function));
		g_string_replace(name, ";", "\\x3b", 0);
		flame->names[function] = g_string_chunk_insert_const(flame->strings, name->str);
	}
	return flame->names[function];
}

static struct stack *innermost(const struct flame *flame)
{
	return flame->open->len ? flame->open->pdata[flame->open->len - 1] : NULL;
}

static void pass_time(struct flame *flame, uint64_t now_ns)
{
	if (flame->is_timed && flame->open->len)
		innermost(flame)->weight += now_ns - flame->last_ns;
	flame->last_ns = now_ns;
}

static struct stack *add_stack(struct flame *flame, struct stack key)
{
	struct stack *stack = arena_take(&flame->memory, sizeof(*stack));

	*stack = key;
	g_hash_table_add(flame->index, stack);
	g_ptr_array_add(flame->stacks, stack);
	return stack;
}

static void enter(struct log_sink *sink, const struct log_call *call)
{
	struct flame *flame = (struct flame *)sink;
	struct stack key = { innermost(flame), name_of(flame, call->function), 0 };
	struct stack *stack = g_hash_table_lookup(flame->index, &key);

	pass_time(flame, call->start_ns);
	if (!stack && key.parent &&
	    (call->depth >= MAX_DEPTH || flame->stacks->len >= MAX_STACKS)) {
		stack = innermost(flame);
		flame->folded_calls++;
	} else if (!stack) {
		stack = add_stack(flame, key);
	}
	stack->weight += !flame->is_timed && !call->is_resumed;
	g_ptr_array_add(flame->open, stack);
}

static void leave(struct log_sink *sink, const struct log_call *call, uint64_t end_ns)
{
	struct flame *flame = (struct flame *)sink;

	pass_time(flame, end_ns);
	g_ptr_array_set_size(flame->open, (int)call->depth);
}

static void lose(struct log_sink *sink, const struct log_loss *loss)
{
	struct flame *flame = (struct flame *)sink;
	struct stack key = { innermost(flame),
			     g_string_chunk_insert_const(flame->strings, "(lost)"), 0 };
	struct stack *stack = g_hash_table_lookup(flame->index, &key);

	pass_time(flame, loss->at_ns);
	if (!stack)
		stack = add_stack(flame, key);
	stack->weight += flame->is_timed ? loss->until_ns - loss->at_ns : loss->calls;
	flame->last_ns = loss->until_ns;
}

static bool fold_run(struct log_run *run, void *context)
{
	struct flame *flame = context;
	g_autofree const char **names = g_new0(const char *, run->names.functions->len);

	flame->run = run;
	flame->names = names;
	for (guint i = 0; i < run->threads->len; i++)
		log_replay(run, log_thread_at(run, i), 0, &flame->sink);
	return true;
}

static void put_stack(FILE *stream, const struct stack *stack)
{
	if (stack->parent) {
		put_stack(stream, stack->parent);
		fputc(';', stream);
	}
	fputs(stack->name, stream);
}

bool output_folded(FILE *stream, const struct export_job *job, GError **error)
{
	g_autoptr(GStringChunk) strings = g_string_chunk_new(4096);
	g_autoptr(GHashTable) index = g_hash_table_new(stack_hash, stack_equal);
	g_autoptr(GPtrArray) stacks = g_ptr_array_new(), open = g_ptr_array_new();
	struct flame flame = { .sink = { .enter = enter, .leave = leave, .lose = lose },
			       .strings = strings,
			       .index = index,
			       .stacks = stacks,
			       .open = open,
			       .is_timed = log_set_is_timed(job->logs) };
	bool is_whole;

	log_set_warn_of_untimed(job->logs, "all weights are calls");
	progress_begin("reading the log", job->logs->calls);
	is_whole = log_set_visit(job->logs, fold_run, &flame, error);
	progress_end();
	for (guint i = 0; i < stacks->len && !ferror(stream); i++) {
		const struct stack *stack = stacks->pdata[i];

		if (!stack->weight)
			continue;
		put_stack(stream, stack);
		fprintf(stream, " %" PRIu64 "\n", stack->weight);
	}
	arena_clear(&flame.memory);
	if (flame.folded_calls)
		say("%s past %d levels, or %s, went to their callers",
		    COUNTED(flame.folded_calls, "call"), MAX_DEPTH, COUNTED(MAX_STACKS, "stack"));
	return is_whole;
}
