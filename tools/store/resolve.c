/* SPDX-License-Identifier: MIT */
/*
 * Gives names to a record's edges.
 *
 * Compilers call the hook for inlined bodies too. There the function pointer
 * may lie in another module, and the return address is that of the enclosing
 * function, which would make a false edge. So the function belongs to the module
 * that holds the hook's call, and the frames at that call tell the true caller.
 */
#include "store/resolve.h"

#include "log/names.h"
#include "store/intervals.h"

#define NOT_ENTERED GINT_TO_POINTER(-1)

struct module_state {
	struct build_names *names;
	struct module *module; /* NULL until one of its functions has a name */
	GPtrArray *entered; /* by the number of a name: its function, or NOT_ENTERED */
	uint64_t unnamed_calls;
	const char *gap;
	bool by_site;
};

struct resolution {
	const struct raw_record *record;
	struct name_store *store;
	struct profile *profile;
	struct module_state *modules;
	GHashTable *by_stem; /* functions that were entered, under their other names */
	uint64_t rank;
};

struct stem_key {
	struct function identity; /* first, for function_hash() */
	struct function *function;
};

static struct module_state *state_of(struct resolution *resolution, uint64_t place)
{
	const struct raw_module *raw = raw_record_module(resolution->record, place);
	struct module_state *state = raw ? &resolution->modules[PLACE_MODULE(place)] : NULL;

	if (state && !state->names) {
		state->names = name_store_build(resolution->store, &raw->build);
		state->entered = g_ptr_array_new();
	}
	return state;
}

/* A return address may be the first byte of whatever follows the call. */
static const struct function_name *const *frames_before(struct resolution *resolution,
							uint64_t place)
{
	return build_names_frames(state_of(resolution, place)->names,
				  PLACE_OFFSET(place) - (PLACE_OFFSET(place) != 0));
}

static struct function *add_function(struct resolution *resolution, uint64_t place,
				     const struct function_name *name)
{
	const struct raw_module *raw = raw_record_module(resolution->record, place);
	struct module_state *state = state_of(resolution, place);
	uint64_t start_ms = resolution->record->header.start_ms;
	struct function *function;

	if (!state->module) {
		state->module = profile_module(resolution->profile, raw->name,
					       raw->executable ? MODULE_KIND_EXECUTABLE :
								 MODULE_KIND_LIBRARY);
		profile_add_build(resolution->profile, state->module,
				  (struct module_build){ raw->build.id, start_ms });
	}
	function = profile_function(resolution->profile, state->module, name);
	function->since_ms = function->until_ms = start_ms;
	function->name.size = MAX(function->name.size, name->size);
	return function;
}

/* This spares entered_function() its search, and the name's other edges theirs. */
static struct function *add_entered(struct resolution *resolution, uint64_t place,
				    const struct function_name *name)
{
	void **known = numbered_name_slot(state_of(resolution, place)->entered, name);

	if (!*known)
		*known = add_function(resolution, place, name);
	return *known;
}

static struct function stem_identity(struct module *module, const struct function_name *name,
				     char *stem)
{
	return (struct function){
		.module = module,
		.name = { .symbol = stem, .file = name->file, .local = name->local }
	};
}

static void stem_key_free(void *key)
{
	g_free((char *)((struct stem_key *)key)->identity.name.symbol);
	g_free(key);
}

static void index_symbol(struct resolution *resolution, struct function *function,
			 const char *symbol)
{
	struct stem_key key = {
		stem_identity(function->module, &function->name, symbol_stem(symbol)), function
	};

	if (g_hash_table_contains(resolution->by_stem, &key))
		g_free((char *)key.identity.name.symbol);
	else
		g_hash_table_add(resolution->by_stem, g_memdup2(&key, sizeof(key)));
}

static struct function *add_registered(struct resolution *resolution,
				       const struct raw_function *raw)
{
	struct module *module =
		profile_module(resolution->profile, raw->module, MODULE_KIND_VIRTUAL);
	struct function *function = profile_function(
		resolution->profile, module, &(struct function_name){ .symbol = raw->name });

	function->since_ms = function->until_ms = resolution->record->header.start_ms;
	function->calls = count_or_zero(function->calls);
	function->hits = count_or_zero(function->hits);
	function->recorders = RECORDER_BIT(RECORDER_HOOKS);
	return function;
}

static struct function *name_callee(struct resolution *resolution, const struct raw_edge *edge,
				    const struct raw_function *raw)
{
	const struct function_name *const *frames = frames_before(resolution, edge->site);
	bool is_foreign = PLACE_MODULE(raw->place) != PLACE_MODULE(edge->site);
	const struct module_state *home;
	const struct function_name *name;
	struct function_name borrowed;

	if (!frames[0])
		return NULL;
	state_of(resolution, edge->site)->by_site |= raw->by_site;
	if (raw->by_site)
		return add_function(resolution, edge->site,
				    frames[g_strv_length((char **)frames) - 1]);
	home = state_of(resolution, raw->place);
	name = home ? build_names_function(home->names, PLACE_OFFSET(raw->place)) : NULL;
	if (!name)
		return is_foreign ? add_function(resolution, edge->site, frames[0]) : NULL;
	if (!is_foreign && name->size)
		return add_entered(resolution, edge->site, name);
	for (; *frames; frames++)
		if (function_name_has_symbol(name, (*frames)->symbol) ||
		    function_name_has_symbol(*frames, name->symbol))
			return add_function(resolution, edge->site, *frames);
	borrowed = (struct function_name){ .symbol = name->symbol, .aliases = name->aliases };
	return add_function(resolution, edge->site, is_foreign ? &borrowed : name);
}

static const struct raw_function *function_of(const struct raw_record *record,
					      const struct raw_edge *edge)
{
	return &g_array_index(record->functions, struct raw_function, edge->function);
}

static void count_callee(struct resolution *resolution, const struct raw_edge *raw,
			 struct named_edge *edge)
{
	const struct raw_function *function = function_of(resolution->record, raw);
	struct function *callee = function->name ? add_registered(resolution, function) :
						   name_callee(resolution, raw, function);

	if (!callee) {
		struct module_state *state = state_of(resolution, raw->site);

		state->unnamed_calls = count_add(state->unnamed_calls, raw->calls);
		if (!state->gap)
			state->gap = string_pool_share(&resolution->profile->pool,
						       build_names_gap(state->names));
		return;
	}
	if (callee->first == ABSENT) {
		callee->first = ++resolution->rank;
		if (callee->name.symbol[symbol_stem_length(callee->name.symbol)])
			index_symbol(resolution, callee, callee->name.symbol);
		for (const char *const *alias = callee->name.aliases; *alias; alias++)
			index_symbol(resolution, callee, *alias);
	}
	callee->calls = count_add(callee->calls, raw->calls);
	callee->recorders = RECORDER_BIT(RECORDER_HOOKS);
	edge->callee = callee;
}

static struct function *find_entered(struct resolution *resolution, const struct function *identity)
{
	struct function *function =
		profile_find_function(resolution->profile, identity->module, &identity->name);
	const struct stem_key *key;

	if (function && function->calls != ABSENT)
		return function;
	key = g_hash_table_lookup(resolution->by_stem, identity);
	return key ? key->function : NULL;
}

/* The code of foo may lie in foo.part.0, foo.isra.0 or foo.cold. */
static struct function *entered_function(struct resolution *resolution, uint64_t place,
					 const struct function_name *name)
{
	struct module_state *state = state_of(resolution, place);
	struct module *module = state->module;
	void **known = numbered_name_slot(state->entered, name);
	struct function *function;

	if (*known)
		return *known == NOT_ENTERED ? NULL : *known;
	function = find_entered(resolution, &(struct function){ .module = module, .name = *name });
	if (!function && name->symbol[symbol_stem_length(name->symbol)]) {
		g_autofree char *stem = symbol_stem(name->symbol);
		struct function identity = stem_identity(module, name, stem);

		function = find_entered(resolution, &identity);
		identity.name.local = false; /* a clone of a global function is local */
		if (!function)
			function = find_entered(resolution, &identity);
	}
	*known = function ? function : NOT_ENTERED;
	return function;
}

/* The caller is the innermost of these frames that was itself entered, or else their holder. */
static void set_caller(struct resolution *resolution, uint64_t place,
		       const struct function_name *const *frames, struct named_edge *edge)
{
	struct module *module = state_of(resolution, place)->module;

	g_assert(edge->callee);
	/* Entry stubs see only real calls, so there an inlined body is part of its holder. */
	while (state_of(resolution, place)->by_site && frames[0] && frames[1])
		frames++;
	for (; module && *frames; frames++) {
		edge->holder = entered_function(resolution, place, *frames);
		if (!edge->holder && !frames[1]) {
			edge->holder = add_function(resolution, place, *frames);
			edge->holder->first = MIN(edge->holder->first, edge->callee->first);
		}
		if (!edge->caller)
			edge->caller = edge->holder;
	}
}

static void name_caller(struct resolution *resolution, const struct raw_edge *raw,
			struct named_edge *edge)
{
	const struct function_name *const *frames = frames_before(resolution, raw->site);
	const struct function_name *const *own = frames;
	const struct raw_module *caller_module = raw_record_module(resolution->record, raw->caller);

	while (*own && entered_function(resolution, raw->site, *own) != edge->callee)
		own++;
	if (!function_of(resolution->record, raw)->by_site && (!*own || own[1]))
		set_caller(resolution, raw->site, *own ? own + 1 : frames, edge);
	else if (caller_module && caller_module->instrumented)
		set_caller(resolution, raw->caller, frames_before(resolution, raw->caller), edge);
	if (edge->caller)
		profile_add_edge(resolution->profile,
				 (struct call_edge){ edge->caller, edge->callee, raw->calls });
}

static uint32_t log_number(const struct function *function)
{
	return function && count_or_zero(function->calls) ? (uint32_t)function->first : 0;
}

static void add_log_edges(const struct raw_record *record, const struct named_edge *edges,
			  GArray *log_edges)
{
	for (guint i = 0; i < record->edges->len; i++) {
		struct log_edge edge = { log_number(edges[i].callee), log_number(edges[i].caller),
					 record->header.jumped[i % JUMPED_BITS / 32] >> i % 32 &
						 1 };

		g_array_append_val(log_edges, edge);
	}
}

static void add_to_order(struct run *run, struct function *function)
{
	if (function && function->index == UINT32_MAX) {
		function->index = run->order->len;
		g_ptr_array_add(run->order, function);
	}
}

static void add_run(struct resolution *resolution, const struct named_edge *edges)
{
	const struct record_header *header = &resolution->record->header;
	GPtrArray *functions = resolution->profile->functions;
	struct run *run = profile_add_run(
		resolution->profile, &(struct run){ .id = header->id,
						    .weight = 1,
						    .start_ms = header->start_ms,
						    .interval_ms = header->interval_ms,
						    .intervals = TALLY_COUNT(header->intervals),
						    .work = header->work,
						    .recorder = RECORDER_HOOKS });

	for (guint i = 0; i < functions->len; i++)
		((struct function *)functions->pdata[i])->index = UINT32_MAX;
	for (guint i = 0; i < resolution->record->edges->len; i++) {
		add_to_order(run, edges[i].holder);
		add_to_order(run, edges[i].caller);
		add_to_order(run, edges[i].callee);
	}
	intervals_resolve(resolution->record, edges, run);
}

static void add_marks(struct resolution *resolution, const struct named_edge *edges)
{
	const struct raw_record *record = resolution->record;
	g_autofree uint64_t *entered_before = g_new0(uint64_t, record->edges->len + 1);

	for (guint i = 0; i < record->edges->len; i++)
		entered_before[i + 1] =
			MAX(entered_before[i], edges[i].callee ? edges[i].callee->first : 0);
	for (guint i = 0; i < record->marks->len; i++) {
		const struct raw_mark *mark = &g_array_index(record->marks, struct raw_mark, i);

		profile_add_mark(
			resolution->profile,
			(struct mark){ mark->name, MIN(mark->times, ABSENT - 1),
				       entered_before[MIN(mark->edges_before, record->edges->len)],
				       mark->interval });
	}
}

static void add_uncounted(struct resolution *resolution)
{
	static const char *const reasons[UNCOUNTED_CAUSES] = {
		[UNCOUNTED_NAMESPACE] = "is not counted: dlmopen hides it from the runtime",
		[UNCOUNTED_PERHAPS] =
			"is not counted, if it is instrumented: dlmopen hides it from the runtime",
		[UNCOUNTED_DEEP_BINDING] =
			"is not counted: it was opened with RTLD_DEEPBIND, and kept libc's hooks",
	};
	const GArray *libraries = resolution->record->uncounted;

	for (guint i = 0; i < libraries->len; i++) {
		const struct raw_uncounted *library =
			&g_array_index(libraries, struct raw_uncounted, i);
		g_autofree char *cause =
			g_strconcat(library->path, " ", reasons[library->cause], NULL);

		profile_add_loss(resolution->profile, (struct loss){ cause, 1, ABSENT });
	}
}

static const char *add_losses(struct resolution *resolution)
{
	const struct raw_record *record = resolution->record;
	const char *problem = NULL;

	if (record->header.lost_calls)
		profile_add_loss(resolution->profile,
				 (struct loss){ record_loss_text(record->header.loss), 1,
						record->header.lost_calls });
	for (guint i = 0; i < record->modules->len; i++) {
		const struct module_state *state = &resolution->modules[i];
		const struct raw_module *raw = record->modules->pdata[i];
		g_autofree char *cause = NULL;

		if (!state->unnamed_calls)
			continue;
		cause = g_strdup_printf(
			"%s; its record is kept, so pass the file with %s %s to --symbols",
			state->gap, raw->build.id_is_code_hash ? "code hash" : "build ID",
			raw->build.id);
		profile_add_loss(resolution->profile,
				 (struct loss){ cause, 1, state->unnamed_calls });
		problem = string_pool_share(&resolution->profile->pool, cause);
	}
	return problem;
}

struct profile *resolve_record(const struct raw_record *record, struct name_store *store,
			       GArray *log_edges, const char **problem)
{
	g_autofree struct module_state *modules = g_new0(struct module_state, record->modules->len);
	g_autofree struct named_edge *edges = g_new0(struct named_edge, record->edges->len);
	g_autoptr(GHashTable) by_stem =
		g_hash_table_new_full(function_hash, function_equal, stem_key_free, NULL);
	struct resolution resolution = { record, store, profile_new(), modules, by_stem, 0 };
	const struct raw_edge *raw = (const struct raw_edge *)record->edges->data;

	for (guint i = 0; i < record->edges->len; i++)
		if (raw[i].calls)
			count_callee(&resolution, &raw[i], &edges[i]);
	for (guint i = 0; i < record->edges->len; i++)
		if (edges[i].callee && !function_of(record, &raw[i])->name)
			name_caller(&resolution, &raw[i], &edges[i]);
	if (log_edges)
		add_log_edges(record, edges, log_edges);
	if (resolution.rank)
		add_run(&resolution, edges);
	for (guint i = 0; i < record->functions->len; i++)
		if (g_array_index(record->functions, struct raw_function, i).name)
			add_registered(&resolution,
				       &g_array_index(record->functions, struct raw_function, i));
	add_marks(&resolution, edges);
	resolution.profile->run_count = 1;
	add_uncounted(&resolution);
	*problem = add_losses(&resolution);
	for (guint i = 0; i < record->modules->len; i++)
		g_clear_pointer(&modules[i].entered, g_ptr_array_unref);
	profile_normalise(resolution.profile);
	return resolution.profile;
}
