/* SPDX-License-Identifier: MIT */
#include "elf/release.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

#define MAX_ALIGNMENT 4096

static struct release_function function_of(struct release *release, const struct symbol *group,
					   size_t count)
{
	g_autoptr(GPtrArray) aliases = g_ptr_array_new();
	struct release_function function = { .address = group->address,
					     .symbol = group->name,
					     .unit_source = group->file };

	for (size_t i = 0; i < count; i++) {
		function.size = MAX(function.size, group[i].size);
		if (strcmp(group[i].name, group->name) != 0 &&
		    !strstr(group[i].name, ".localalias"))
			g_ptr_array_add(aliases, (char *)group[i].name);
	}
	strings_sort_unique(aliases);
	g_ptr_array_add(aliases, NULL);
	function.aliases =
		string_pool_add_list(&release->pool, (const char *const *)aliases->pdata);
	return function;
}

/* A linked file does not keep alignments, but the padding before a function shows a large one. */
static uint64_t alignment_of(uint64_t address, uint64_t padding)
{
	uint64_t most = MIN(address & -address, MAX_ALIGNMENT), alignment = USUAL_ALIGNMENT;

	while (alignment <= padding && padding < MAX_ALIGNMENT && alignment < most)
		alignment *= 2;
	return CLAMP(most, 1, alignment);
}

static void add_functions(struct release *release)
{
	const GArray *symbols = release->symbols->symbols;
	uint64_t end = 0;

	for (size_t i = 0, count; i < symbols->len; i += count) {
		const struct symbol *group = &g_array_index(symbols, struct symbol, i);
		const struct code_section *section =
			code_section_at(&release->sections, group->address);
		struct release_function function;
		uint64_t room;

		count = symbol_table_group_size(release->symbols, group);
		if (!section || group->imported)
			continue;
		room = (i + count < symbols->len ? MIN(group[count].address, section->end) :
						   section->end) -
		       group->address;
		function = function_of(release, group, count);
		function.size = function.size ? MIN(function.size, room) : MIN(room, PAGE_BYTES);
		function.alignment = alignment_of(
			function.address, end > section->start ? function.address - end : 0);
		function.output_section = section->name;
		function.is_local = group->binding == STB_LOCAL;
		end = function.address + function.size;
		function.is_whole_output =
			function.address == section->start && end == section->end;
		g_array_append_val(release->functions, function);
		g_array_append_val(release->addresses, function.address);
	}
}

uint32_t release_function_at(const struct release *release, uint64_t address)
{
	uint32_t count = COUNT_UP_TO(release->addresses, uint64_t, address);
	const struct release_function *function =
		count ? release_function(release, count - 1) : NULL;

	return function && address - function->address < function->size ? count - 1 : NONE;
}

static bool holds_a_neighbour(const struct release *release, uint32_t index, uint64_t start,
			      uint64_t end)
{
	return (index && release_function(release, index - 1)->address >= start) ||
	       (index + 1 < release->functions->len &&
		release_function(release, index + 1)->address < end);
}

static void describe_function(struct release *release, uint32_t index)
{
	struct release_function *function = release_function(release, index);
	struct unit_stretch stretch;

	function->scope = debug_info_scope_at(release->debug_info, function->address);
	while (function->scope && function->scope->parent)
		function->scope = function->scope->parent;
	function->is_startup_code = !function->scope && symbol_is_startup_code(function->symbol);
	function->is_described =
		debug_info_stretch_at(release->debug_info, function->address, &stretch);
	if (function->is_described) {
		function->unit_start = stretch.start;
		function->is_assembly = stretch.is_assembly;
		function->shares_section =
			holds_a_neighbour(release, index, stretch.start, stretch.end);
	}
}

void release_set_link_map(struct release *release, struct link_map *map)
{
	release->link_map = map;
	for (uint32_t i = 0; i < release->functions->len; i++) {
		struct release_function *function = release_function(release, i);
		const struct input_section *section = link_map_section_at(map, function->address);

		function->section = section;
		function->joins_previous = section && i && section == function[-1].section;
		if (section)
			function->shares_section = holds_a_neighbour(
				release, i, section->address, section->address + section->size);
	}
}

static bool fits_its_section(const struct release_function *function)
{
	const struct input_section *section = function->section;

	if (!section)
		return false;
	return function->shares_section || *function->aliases ||
	       symbol_is_cold_part(function->symbol) || section_is_common(section->name) ||
	       strstr(section->name, function->symbol);
}

static bool starts_inside_a_function(const struct release *release,
				     const struct input_section *section)
{
	uint32_t index = release_function_at(release, section->address);

	return index != NONE && release_function(release, index)->address != section->address &&
	       !release_function(release, index)->is_startup_code;
}

/* A map of another link would give functions each other's sections. */
static bool check_link_map(const struct release *release, const char *path, GError **error)
{
	const GArray *sections = release->link_map->sections;
	guint wrong = 0, checked = sections->len;

	for (guint i = 0; i < sections->len; i++)
		wrong += starts_inside_a_function(
			release, &g_array_index(sections, struct input_section, i));
	for (guint i = 0; i < release->functions->len; i++) {
		const struct release_function *function = release_function(release, i);

		if (function->section || section_is_text(function->output_section)) {
			checked++;
			wrong += !fits_its_section(function);
		}
	}
	return wrong * 10 <= checked ||
	       fail(error,
		    "%s is not the map of %s: its sections lie elsewhere; link again with -Wl,-Map,FILE",
		    path, release->path);
}

bool release_read_link_map(struct release *release, const char *path, GError **error)
{
	struct link_map *map = link_map_read(path, NULL, error);

	if (map)
		release_set_link_map(release, map);
	return map && check_link_map(release, path, error);
}

/* strip -g takes the names of the sources too, but leaves the start-up files' own functions. */
static bool has_locals(const struct symbol_table *table)
{
	for (guint i = 0; !table->files->len && i < table->symbols->len; i++)
		if (!strcmp(g_array_index(table->symbols, struct symbol, i).name, "frame_dummy"))
			return true;
	return table->files->len;
}

/* A debug file may have what was discarded from the binary. */
static void take_fuller_symbols(struct release *release, const struct elf_file *file)
{
	g_autoptr(SymbolTable) table = symbol_table_read(file, SHT_SYMTAB);

	if (!table || (release->symbols && !has_locals(table)))
		return;
	symbol_table_free(release->symbols);
	release->has_local_symbols = has_locals(table);
	release->symbols = g_steal_pointer(&table);
}

bool release_fail_for_discarded_symbols(const struct release *release, GError **error)
{
	return fail(error,
		    "the local symbols of %s were discarded, as by -x or --retain-symbols-file; "
		    "name a link without that, or pass its debug file to --symbols",
		    release->path);
}

static void identify(struct release *release, const struct elf_file *file,
		     struct symbol_sources *sources)
{
	g_autofree char *name = elf_file_module_name(file, file->path);
	struct build build = elf_file_build(file);
	/* A link has no sources, and no server has what it has just made. */
	const enum search_effort effort = sources ? SEARCH_EVERYWHERE : SEARCH_AT_HAND;

	release->path = string_pool_add(&release->pool, file->path);
	release->id = string_pool_share(&release->pool, build.id);
	release->name = string_pool_add(&release->pool, name);
	release->files = build.id ? search_build(&build, sources, effort, NULL) : g_ptr_array_new();
	g_free(build.id);
	for (guint i = 0; i < release->files->len; i++) {
		if (!release->has_local_symbols)
			take_fuller_symbols(release, release->files->pdata[i]);
		if (!release->debug_info)
			release->debug_info = debug_info_open(release->files->pdata[i], sources);
	}
}

static bool read_release(struct release *release, const struct elf_file *file, GError **error)
{
	if (file->header.e_type != ET_EXEC && file->header.e_type != ET_DYN)
		return fail(error, "%s is not linked; name an executable or a shared library",
			    file->path);
	if (!release->symbols)
		return fail(
			error,
			"%s is stripped; name it as it was before strip, or pass its debug file to --symbols",
			file->path);
	code_sections_read(&release->sections, file);
	add_functions(release);
	if (!release->functions->len && !release->has_local_symbols && release->sections.all->len)
		return release_fail_for_discarded_symbols(release, error);
	if (!release->functions->len)
		return fail(
			error,
			"%s has no code with symbols; if it is a debug file, name the binary itself",
			file->path);
	for (uint32_t i = 0; i < release->functions->len; i++)
		describe_function(release, i);
	release_find_references(release, file);
	release->frames = frames_read(file);
	return true;
}

/* libtool leaves a script where the program would be. */
static struct elf_file *open_binary(const char *path, GError **error)
{
	g_autofree char *directory = g_path_get_dirname(path), *base = g_path_get_basename(path);
	g_autofree char *real = g_build_filename(directory, ".libs", base, NULL);
	g_autoptr(GError) failure = NULL;
	struct elf_file *file = elf_file_open(path, &failure);

	if (!file && g_file_test(real, G_FILE_TEST_IS_REGULAR))
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED,
			    "%s; libtool keeps the binary in %s", failure->message, real);
	else if (!file)
		g_propagate_error(error, g_steal_pointer(&failure));
	return file;
}

struct release *release_open(const char *path, struct symbol_sources *sources, GError **error)
{
	g_autoptr(ElfFile) file = open_binary(path, error);
	g_autoptr(Release) release = NULL;

	if (!file)
		return NULL;
	release = g_new0(struct release, 1);
	release->functions = g_array_new(false, false, sizeof(struct release_function));
	release->addresses = g_array_new(false, false, sizeof(uint64_t));
	release->calls = g_array_new(false, false, sizeof(struct direct_call));
	release->references = g_array_new(false, false, sizeof(struct reference));
	string_pool_init(&release->pool);
	identify(release, file, sources);
	return read_release(release, file, error) ? g_steal_pointer(&release) : NULL;
}

void release_free(struct release *release)
{
	if (!release)
		return;
	g_array_unref(release->functions);
	g_array_unref(release->addresses);
	g_array_unref(release->calls);
	g_array_unref(release->references);
	g_clear_pointer(&release->frames, g_array_unref);
	code_sections_clear(&release->sections);
	link_map_free(release->link_map);
	debug_info_free(release->debug_info);
	symbol_table_free(release->symbols);
	g_ptr_array_unref(release->files);
	string_pool_clear(&release->pool);
	g_free(release);
}
