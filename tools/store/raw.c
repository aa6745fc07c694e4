/* SPDX-License-Identifier: MIT */
/* Any process of the run may rewrite the record as we read, so a cell is copied and then checked.
 */
#include "store/raw.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/shared-map.h"
#include "base/text.h"
#include "log/files.h"
#include "profile/profile.h"

#define HEADER_UNITS (sizeof(struct record_header) / RECORD_UNIT)
#define MAX_CELL_BYTES (sizeof(struct module_cell) + 2 * (size_t)MAX_NAME_BYTES)
#define MAX_SAMPLED_INTERVALS 4096 /* the longest run has 1,792 */

struct found_cell {
	uint32_t unit, copied_bytes;
};

struct parser {
	struct raw_record *record;
	const char *bytes;
	uint32_t units;
	struct cell *copy;
	GHashTable *function_at_unit;
	const char *damage;
};

static void module_free(void *pointer)
{
	struct raw_module *module = pointer;

	if (!module)
		return;
	g_free(module->build.path);
	g_free(module->build.id);
	g_free(module->name);
	g_free(module);
}

void raw_record_free(struct raw_record *record)
{
	g_ptr_array_unref(record->modules);
	g_array_unref(record->functions);
	g_array_unref(record->edges);
	g_array_unref(record->samples);
	g_array_unref(record->marks);
	g_array_unref(record->uncounted);
	g_string_chunk_free(record->strings);
	g_free(record);
}

struct raw_module *raw_record_module(const struct raw_record *record, uint64_t place)
{
	return PLACE_MODULE(place) < record->modules->len ?
		       record->modules->pdata[PLACE_MODULE(place)] :
		       NULL;
}

static void parse_module(struct parser *parser, const struct module_cell *cell)
{
	GPtrArray *modules = parser->record->modules;
	g_autofree char *soname = NULL;
	struct raw_module *module;
	const char *name;

	if (!cell->number || cell->number > RECORD_MAX_MODULES || !cell->id_size ||
	    cell->id_size > sizeof(cell->id) ||
	    raw_record_module(parser->record, PLACE(cell->number, 0))) {
		parser->damage = "a module is malformed";
		return;
	}
	module = g_new0(struct raw_module, 1);
	module->build = (struct build){ .path = g_strndup(cell->path, sizeof(cell->path)),
					.id = elf_format_id(cell->id, cell->id_size),
					.id_is_code_hash = cell->flags & MODULE_CODE_HASH,
					.modified_ns = cell->modified_ns };
	soname = g_strndup(cell->soname, sizeof(cell->soname));
	name = record_module_name(soname, module->build.path);
	module->name = g_strdup(*name ? name : "unnamed");
	module->executable = cell->flags & MODULE_EXECUTABLE;
	g_ptr_array_set_size(modules, (int)MAX(modules->len, cell->number + 1));
	modules->pdata[cell->number] = module;
}

/* Takes one string from a cell's remaining bytes. */
static const char *take_string(struct parser *parser, const char **next, const char *end)
{
	size_t length = strnlen(*next, (size_t)(end - *next));
	const char *text =
		g_string_chunk_insert_len(parser->record->strings, *next, (gssize)length);

	if (!length || *next + length == end || length > MAX_NAME_BYTES)
		parser->damage = "a name is malformed";
	else
		*next += length + 1;
	return text;
}

static void parse_function(struct parser *parser, const struct function_cell *cell,
			   struct found_cell found)
{
	struct raw_function function = { .hits = TALLY_COUNT(cell->hits) };
	const char *next = cell->names, *end = (const char *)cell + found.copied_bytes;

	if (cell->cell.key[FUNCTION_MODULE]) {
		function.place = cell->cell.key[FUNCTION_PLACE];
		function.by_site = cell->cell.key[FUNCTION_CHECK] == FUNCTION_BY_SITE;
	} else {
		function.module = take_string(parser, &next, end);
		function.name = take_string(parser, &next, end);
		parser->record->progress++;
	}
	g_array_append_val(parser->record->functions, function);
	g_hash_table_insert(parser->function_at_unit, GUINT_TO_POINTER(found.unit),
			    GUINT_TO_POINTER(parser->record->functions->len));
}

static void parse_mark(struct parser *parser, const struct mark_cell *cell)
{
	const char *name = cell->name;
	struct raw_mark mark = { take_string(parser, &name, name + sizeof(cell->name)), cell->times,
				 cell->edges_before, cell->interval };

	g_array_append_val(parser->record->marks, mark);
	parser->record->progress += mark.times;
}

static void parse_uncounted(struct parser *parser, const struct uncounted_cell *cell)
{
	struct raw_uncounted library = { g_string_chunk_insert_len(
						 parser->record->strings, cell->path,
						 (gssize)strnlen(cell->path, sizeof(cell->path))),
					 cell->cause };

	if (cell->cause >= UNCOUNTED_CAUSES)
		parser->damage = "a module is malformed";
	else if (!cell->withdrawn)
		g_array_append_val(parser->record->uncounted, library);
	parser->record->progress += cell->withdrawn ? 2 : 1;
}

static void add_calls(struct raw_record *record, struct raw_edge *edge, uint64_t calls)
{
	edge->calls = count_add(edge->calls, calls);
	record->progress += calls;
}

static void parse_edge(struct parser *parser, const struct edge_cell *cell)
{
	GArray *edges = parser->record->edges;
	guint function = GPOINTER_TO_UINT(g_hash_table_lookup(
		parser->function_at_unit, GUINT_TO_POINTER((guint)cell->cell.key[EDGE_FUNCTION])));
	struct raw_module *module = raw_record_module(parser->record, cell->cell.key[EDGE_SITE]);
	struct raw_edge *edge;

	if (cell->number >= RECORD_MAX_BYTES / RECORD_UNIT || !function ||
	    (!module &&
	     !g_array_index(parser->record->functions, struct raw_function, function - 1).name)) {
		parser->damage = "a call refers to nothing";
		return;
	}
	if (cell->number >= parser->units)
		return; /* it was numbered after many that a live record has gained since */
	g_array_set_size(edges, MAX(edges->len, cell->number + 1));
	edge = &g_array_index(edges, struct raw_edge, cell->number);
	if (edge->exists)
		parser->damage = "two calls have one number";
	*edge = (struct raw_edge){ cell->cell.key[EDGE_SITE], cell->cell.key[EDGE_CALLER], 0,
				   function - 1, true };
	add_calls(parser->record, edge, cell->calls);
	if (module)
		module->instrumented = true;
}

static void parse_counters(struct parser *parser, const struct counters_cell *cell)
{
	GArray *edges = parser->record->edges;
	uint64_t first = (uint32_t)cell->cell.key[COUNTERS_BLOCK] * (uint64_t)COUNTERS_PER_CELL;

	for (uint64_t i = 0; i < COUNTERS_PER_CELL && first + i < edges->len; i++) {
		struct raw_edge *edge = &g_array_index(edges, struct raw_edge, first + i);

		if (edge->exists)
			add_calls(parser->record, edge, cell->counters[i].calls);
	}
}

static void parse_sample(struct parser *parser, const struct sample_cell *cell)
{
	struct raw_sample sample = { (uint32_t)cell->cell.key[SAMPLE_ORDINAL],
				     cell->interval,
				     cell->stride,
				     (uint32_t)cell->cell.key[SAMPLE_BLOCK] * EDGES_PER_SAMPLE,
				     { 0 } };

	if (!sample.stride || sample.stride & (sample.stride - 1))
		parser->damage = "an interval is malformed";
	memcpy(sample.bits, cell->bits, sizeof(sample.bits));
	g_array_append_val(parser->record->samples, sample);
}

static const struct cell *cell_at(const struct parser *parser, uint32_t unit)
{
	return (const void *)(parser->bytes + (size_t)unit * RECORD_UNIT);
}

static void parse_cell(struct parser *parser, enum cell_kind kind, struct found_cell found)
{
	const void *cell = parser->copy;

	shared_copy(parser->copy, cell_at(parser, found.unit), found.copied_bytes);
	switch (kind) {
	case CELL_MODULE:
		parse_module(parser, cell);
		break;
	case CELL_FUNCTION:
		parse_function(parser, cell, found);
		break;
	case CELL_EDGE:
		parse_edge(parser, cell);
		break;
	case CELL_COUNTERS:
		parse_counters(parser, cell);
		break;
	case CELL_MARK:
		parse_mark(parser, cell);
		break;
	case CELL_UNCOUNTED:
		parse_uncounted(parser, cell);
		break;
	default:
		parse_sample(parser, cell);
		break;
	}
}

static const size_t cell_sizes[] = {
	[CELL_MODULE] = sizeof(struct module_cell),
	[CELL_FUNCTION] = sizeof(struct function_cell),
	[CELL_EDGE] = sizeof(struct edge_cell),
	[CELL_COUNTERS] = sizeof(struct counters_cell),
	[CELL_SAMPLE] = sizeof(struct sample_cell),
	[CELL_MARK] = sizeof(struct mark_cell),
	[CELL_UNCOUNTED] = sizeof(struct uncounted_cell),
};

static GArray *find_cells(struct parser *parser, enum cell_kind kind)
{
	GArray *found = g_array_new(false, false, sizeof(struct found_cell));

	for (uint32_t unit = HEADER_UNITS, units; unit < parser->units && !parser->damage;
	     unit += units) {
		const struct cell *cell = cell_at(parser, unit);
		size_t size;

		units = __atomic_load_n(&cell->units, __ATOMIC_ACQUIRE);
		size = (size_t)units * RECORD_UNIT;
		if (!units || units > parser->units - unit)
			parser->damage = "a cell has an impossible length";
		else if (__atomic_load_n(&cell->kind, __ATOMIC_ACQUIRE) != kind)
			continue;
		else if (size < cell_sizes[kind])
			parser->damage = "a cell is too short for its kind";
		else
			g_array_append_vals(
				found,
				&(struct found_cell){ unit, (uint32_t)MIN(size, MAX_CELL_BYTES) },
				1);
	}
	return found;
}

/*
 * A cell is completed after those that it refers to. Finding the kinds in the
 * opposite order, we never see a cell of a live record without its targets.
 */
static void parse_cells(struct parser *parser)
{
	GArray *found[G_N_ELEMENTS(cell_sizes)];

	for (enum cell_kind kind = CELL_UNCOUNTED; kind >= CELL_MODULE; kind--)
		found[kind] = find_cells(parser, kind);
	for (enum cell_kind kind = CELL_MODULE; kind <= CELL_UNCOUNTED; kind++) {
		for (guint i = 0; i < found[kind]->len && !parser->damage; i++)
			parse_cell(parser, kind, g_array_index(found[kind], struct found_cell, i));
		g_array_unref(found[kind]);
	}
}

static bool check_header(const struct record_header *header, size_t size, const char *path,
			 GError **error)
{
	if (memcmp(header->magic, RECORD_MAGIC, MIN(size, sizeof(header->magic))) != 0)
		return fail(error, "%s is not a raw record, or is damaged", path);
	if (size >= sizeof(*header) && header->version > RECORD_VERSION)
		return fail(
			error,
			"%s has format version %u, newer than this hotorder's %d; upgrade hotorder",
			path, header->version, RECORD_VERSION);
	if (size < sizeof(*header) || header->used > size / RECORD_UNIT)
		return fail(error, "%s is cut short", path);
	if (!header->version || header->used <= HEADER_UNITS || !header->interval_ms ||
	    header->start_ms > MAX_TIME_MS)
		return fail(error, "%s is damaged: its header is malformed", path);
	return true;
}

static int compare_samples(const void *a, const void *b)
{
	return COMPARE(((const struct raw_sample *)a)->ordinal,
		       ((const struct raw_sample *)b)->ordinal);
}

/* Each of them costs a pass over all functions. */
static guint count_sampled_intervals(const GArray *sorted)
{
	const struct raw_sample *samples = (const void *)sorted->data;
	guint count = 0;

	for (guint i = 0; i < sorted->len; i++)
		count += !i || samples[i].ordinal != samples[i - 1].ordinal;
	return count;
}

static struct raw_record *parse_under_header(const struct record_header *header, const void *bytes,
					     const char *path, GError **error)
{
	g_autoptr(RawRecord) record = g_new0(struct raw_record, 1);
	g_autoptr(GHashTable) function_at_unit = g_hash_table_new(NULL, NULL);
	g_autofree struct cell *copy = g_malloc(MAX_CELL_BYTES);
	struct parser parser = { record, bytes, 0, copy, function_at_unit, NULL };

	record->modules = g_ptr_array_new_with_free_func(module_free);
	record->functions = g_array_new(false, false, sizeof(struct raw_function));
	record->marks = g_array_new(false, false, sizeof(struct raw_mark));
	record->uncounted = g_array_new(false, false, sizeof(struct raw_uncounted));
	record->strings = g_string_chunk_new(4096);
	record->edges = g_array_new(false, true, sizeof(struct raw_edge));
	record->samples = g_array_new(false, false, sizeof(struct raw_sample));
	record->header = *header;
	record->header.strategy[sizeof(record->header.strategy) - 1] = '\0';
	record->progress = record->header.lost_calls;
	parser.units = record->header.used;
	parse_cells(&parser);
	g_array_sort(record->samples, compare_samples);
	if (count_sampled_intervals(record->samples) > MAX_SAMPLED_INTERVALS)
		parser.damage = "it samples too many intervals";
	if (parser.damage) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "%s is damaged: %s", path,
			    parser.damage);
		return NULL;
	}
	return g_steal_pointer(&record);
}

struct raw_record *raw_record_parse(const void *bytes, size_t size, const char *path,
				    GError **error)
{
	struct record_header header = { 0 };

	memcpy(&header, bytes, MIN(size, sizeof(header)));
	if (!check_header(&header, size, path, error))
		return NULL;
	return parse_under_header(&header, bytes, path, error);
}

/* Only the used part is mapped: we may be running under the program's address space limit. */
struct raw_record *raw_record_read(int fd, const char *path, GError **error)
{
	struct record_header header = { 0 };
	ssize_t got = pread(fd, &header, sizeof(header), 0);
	g_auto(SharedMap) map = { .fd = fd, .path = path };
	g_autoptr(RawRecord) record = NULL;
	g_autoptr(GError) damage = NULL;
	struct stat status;
	size_t size;

	if (got < 0 || fstat(fd, &status)) {
		error_set_errno(error, "cannot read %s", path);
		return NULL;
	}
	if (!check_header(&header, (size_t)status.st_size, path, error))
		return NULL;
	size = (size_t)header.used * RECORD_UNIT;
	if (size > RECORD_MAX_BYTES) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "%s is larger than the limit of %s", path,
			    COUNTED(RECORD_MAX_BYTES, "byte"));
		return NULL;
	}
	if (!shared_map_resize(&map, size, error))
		return NULL;
	header.id = log_run_id(path, header.id);
	record = parse_under_header(&header, map.start, path, &damage);
	if (!shared_map_check(&map, error))
		return NULL;
	if (damage)
		g_propagate_error(error, g_steal_pointer(&damage));
	return g_steal_pointer(&record);
}
