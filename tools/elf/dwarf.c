/* SPDX-License-Identifier: MIT */
#include "elf/dwarf.h"

#include <dwarf.h>
#include <elfutils/libdwelf.h>
#include <string.h>

#include "elf/compression.h"
#include "elf/ranges.h"
#include "elf/source-path.h"

#define MAX_DEPTH 512 /* of nested entries, so that a malformed file cannot exhaust the stack */
#define MAX_ORIGIN_LINKS 16

struct dwarf_unit {
	struct debug_info *info;
	Dwarf_Die die;
	GArray *ranges; /* of scopes; NULL until the unit is first needed */
	GHashTable *copies_by_origin;
	bool lacks_split_part;
};

struct debug_info {
	const struct elf_file *file;
	struct elf_file *supplement;
	Dwarf *dwarf, *supplement_dwarf;
	bool has_gap;
	GPtrArray *units;
	GPtrArray *scopes; /* of the units that were needed so far */
	GArray *ranges; /* of units */
	char *build_directory;
	GHashTable *relative_paths; /* by the address of libdw's string */
};

static void add_ranges(GArray *ranges, Dwarf_Die *die, void *owner, uint32_t depth)
{
	Dwarf_Addr base, start, end;

	/* Linkers move the ranges of discarded code to 0 or 1. */
	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;)
		if (start > 1 && start < end)
			ranges_add(ranges, start, end, depth, owner);
}

static const char *string_attribute(Dwarf_Die *die, unsigned int name)
{
	Dwarf_Attribute attribute;

	return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

static void unit_free(void *pointer)
{
	struct dwarf_unit *unit = pointer;

	g_clear_pointer(&unit->ranges, g_array_unref);
	g_clear_pointer(&unit->copies_by_origin, g_hash_table_unref);
	g_free(unit);
}

/* clang writes no .debug_aranges, so the units' own ranges are the index. */
static bool index_units(struct debug_info *info, GError **error)
{
	Dwarf_Die die, split;
	uint8_t type;
	int status;

	for (Dwarf_CU *cu = NULL;
	     !(status = dwarf_get_units(info->dwarf, cu, &cu, NULL, &type, &die, &split));) {
		struct dwarf_unit *unit;

		if (!die.addr)
			return fail(error, "it is of a version that libdw does not know");
		if (type != DW_UT_compile && type != DW_UT_skeleton)
			continue;
		unit = g_new0(struct dwarf_unit, 1);
		unit->die = type == DW_UT_skeleton && split.addr ? split : die;
		unit->info = info;
		/* clang's -fsplit-dwarf-inlining leaves all that we need in the skeleton. */
		unit->lacks_split_part =
			type == DW_UT_skeleton && !split.addr && dwarf_haschildren(&die) <= 0;
		g_ptr_array_add(info->units, unit);
		add_ranges(info->ranges, &die, unit, 0);
		source_path_widen(&info->build_directory, string_attribute(&die, DW_AT_comp_dir));
	}
	return status > 0 || fail(error, "%s", dwarf_errmsg(-1));
}

/* libdw 0.188 would read past the end. It has decompressed the section by now. */
static bool has_unended_string(const struct elf_file *file, const char *name)
{
	Elf_Scn *section = elf_file_next_section(file, NULL, name);
	const Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;

	return data && data->d_buf && data->d_size && ((const char *)data->d_buf)[data->d_size - 1];
}

/* The others, which describe variables and macros, libdw expands or passes over by itself. */
static bool expand_sections(const struct elf_file *file, GError **error)
{
	static const char *const needed[] = { ".debug_abbrev",	    ".debug_addr",
					      ".debug_info",	    ".debug_line",
					      ".debug_line_str",    ".debug_ranges",
					      ".debug_rnglists",    ".debug_str",
					      ".debug_str_offsets", ".debug_types" };

	for (size_t i = 0; i < G_N_ELEMENTS(needed); i++)
		if (!section_expand(file, elf_file_next_section(file, NULL, needed[i]), error))
			return false;
	return true;
}

static bool begin(const struct elf_file *file, Dwarf **dwarf, GError **error)
{
	if (!expand_sections(file, error))
		return false;
	*dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
	if (!*dwarf)
		return fail(error, "%s", dwarf_errmsg(-1));
	if (has_unended_string(file, ".debug_str") || has_unended_string(file, ".debug_line_str"))
		return fail(error, "its strings are cut short");
	return true;
}

static bool add_supplement(struct debug_info *info, struct symbol_sources *sources, GError **error)
{
	const char *name;
	const void *id_bytes;
	ssize_t id_size = dwelf_dwarf_gnu_debugaltlink(info->dwarf, &name, &id_bytes);
	g_autofree char *id = id_size > 0 ? elf_format_id(id_bytes, (size_t)id_size) : NULL;

	if (!id)
		return true;
	info->supplement = search_supplement(info->file, name, id, sources);
	if (!info->supplement)
		return fail(error, "part of it is in %s, which is missing", name);
	if (begin(info->supplement, &info->supplement_dwarf, NULL))
		dwarf_setalt(info->dwarf, info->supplement_dwarf);
	return true;
}

static void warn_of_gap(struct debug_info *info, const char *cause)
{
	info->has_gap = true;
	say_once("warning: cannot read the DWARF of %s, so inlined functions will be taken for "
		 "those that hold them: %s",
		 info->file->path, cause);
}

struct debug_info *debug_info_open(const struct elf_file *file, struct symbol_sources *sources)
{
	g_autoptr(GError) error = NULL;
	struct debug_info *info;

	if (!elf_file_has_dwarf(file))
		return NULL;
	info = g_new0(struct debug_info, 1);
	info->file = file;
	info->units = g_ptr_array_new_with_free_func(unit_free);
	info->scopes = g_ptr_array_new_with_free_func(g_free);
	info->ranges = ranges_new();
	info->relative_paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
	if (!begin(file, &info->dwarf, &error) || !add_supplement(info, sources, &error) ||
	    !index_units(info, &error))
		warn_of_gap(info, error->message);
	ranges_sort(info->ranges);
	if (!info->ranges->len)
		g_clear_pointer(&info, debug_info_free);
	return info;
}

bool debug_info_has_gap(const struct debug_info *info)
{
	return info->has_gap;
}

void debug_info_free(struct debug_info *info)
{
	if (!info)
		return;
	g_ptr_array_unref(info->units);
	g_ptr_array_unref(info->scopes);
	g_array_unref(info->ranges);
	g_hash_table_unref(info->relative_paths);
	g_free(info->build_directory);
	dwarf_end(info->dwarf);
	dwarf_end(info->supplement_dwarf);
	elf_file_free(info->supplement);
	g_free(info);
}

const void *scope_origin(const struct scope *scope)
{
	Dwarf_Die die = scope->die;
	Dwarf_Attribute link;

	for (int i = 0; i < MAX_ORIGIN_LINKS && dwarf_attr(&die, DW_AT_abstract_origin, &link); i++)
		if (!dwarf_formref_die(&link, &die))
			break;
	return die.addr;
}

const GSList *scope_copies(const struct scope *scope)
{
	return g_hash_table_lookup(scope->unit->copies_by_origin, scope_origin(scope));
}

static void add_copy(struct dwarf_unit *unit, struct scope *scope)
{
	void *origin = (void *)scope_origin(scope);
	GSList *copies = g_hash_table_lookup(unit->copies_by_origin, origin);

	g_hash_table_steal(unit->copies_by_origin, origin);
	g_hash_table_insert(unit->copies_by_origin, origin, g_slist_prepend(copies, scope));
}

static struct scope *add_scope(struct dwarf_unit *unit, Dwarf_Die *die, const struct scope *parent,
			       uint32_t depth)
{
	guint first = unit->ranges->len;
	struct scope *scope = g_new(struct scope, 1);

	add_ranges(unit->ranges, die, scope, depth);
	if (unit->ranges->len == first) {
		g_free(scope);
		return NULL;
	}
	*scope = (struct scope){ *die, parent, unit,
				 g_array_index(unit->ranges, struct range, first).start,
				 unit->info->scopes->len };
	g_ptr_array_add(unit->info->scopes, scope);
	if (!parent)
		add_copy(unit, scope);
	return scope;
}

/* Code can be defined almost anywhere: gcc puts a lambda's inside a type inside a function. */
static void index_children(struct dwarf_unit *unit, Dwarf_Die *die, const struct scope *parent,
			   uint32_t depth)
{
	Dwarf_Die child;

	if (depth == MAX_DEPTH || dwarf_child(die, &child))
		return;
	do {
		const struct scope *scope;

		switch (dwarf_tag(&child)) {
		case DW_TAG_subprogram:
			index_children(unit, &child, add_scope(unit, &child, NULL, depth),
				       depth + 1);
			break;
		case DW_TAG_inlined_subroutine:
			scope = parent ? add_scope(unit, &child, parent, depth) : NULL;
			index_children(unit, &child, scope ? scope : parent, depth + 1);
			break;
		case DW_TAG_lexical_block:
		case DW_TAG_try_block:
		case DW_TAG_catch_block:
		case DW_TAG_namespace:
		case DW_TAG_module:
		case DW_TAG_class_type:
		case DW_TAG_structure_type:
		case DW_TAG_union_type:
			index_children(unit, &child, parent, depth + 1);
			break;
		default:
			break;
		}
	} while (!dwarf_siblingof(&child, &child));
}

static void index_unit(struct dwarf_unit *unit)
{
	if (unit->ranges)
		return;
	if (unit->lacks_split_part)
		warn_of_gap(unit->info,
			    "a .dwo file is missing or stale; one with zstd needs elfutils 0.189, "
			    "and a .dwp file 0.191");
	unit->ranges = ranges_new();
	unit->copies_by_origin =
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_slist_free);
	index_children(unit, &unit->die, NULL, 0);
	ranges_sort(unit->ranges);
}

const struct scope *debug_info_scope_at(struct debug_info *info, uint64_t address)
{
	struct dwarf_unit *unit = info ? ranges_find(info->ranges, address) : NULL;

	if (!unit)
		return NULL;
	index_unit(unit);
	return ranges_find(unit->ranges, address);
}

const GPtrArray *debug_info_scopes(struct debug_info *info)
{
	for (guint i = 0; i < info->units->len; i++)
		index_unit(info->units->pdata[i]);
	return info->scopes;
}

bool debug_info_stretch_at(struct debug_info *info, uint64_t address, struct unit_stretch *stretch)
{
	const struct range *range = info ? ranges_holding(info->ranges, address) : NULL;
	struct dwarf_unit *unit = range ? range->owner : NULL;

	if (unit)
		*stretch = (struct unit_stretch){ range->start, range->end,
						  dwarf_srclang(&unit->die) ==
							  DW_LANG_Mips_Assembler };
	return unit;
}

/* dwarf_decl_file takes file 0, which DWARF 5 uses for the main source, to mean none. */
static const char *declared_file(struct debug_info *info, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	const char *path;
	Dwarf_Files *files;
	Dwarf_Half version;
	Dwarf_Word index;
	Dwarf_Die unit;
	size_t count;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &index) ||
	    !dwarf_cu_die(attribute.cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
	    (!index && version < 5) || dwarf_getsrcfiles(&unit, &files, &count))
		return NULL;
	path = dwarf_filesrc(files, index, NULL, NULL);
	if (path && !g_hash_table_contains(info->relative_paths, path))
		g_hash_table_insert(info->relative_paths, (char *)path,
				    source_path_relative(path,
							 string_attribute(&unit, DW_AT_comp_dir),
							 info->build_directory));
	return g_hash_table_lookup(info->relative_paths, path);
}

struct declaration debug_info_declaration(struct debug_info *info, const struct scope *scope)
{
	Dwarf_Die die = scope->die;
	struct declaration declaration = { .name = string_attribute(&die, DW_AT_linkage_name) };
	int line;

	if (!declaration.name)
		declaration.name = string_attribute(&die, DW_AT_MIPS_linkage_name);
	if (!declaration.name)
		declaration.name = string_attribute(&die, DW_AT_name);
	declaration.external = dwarf_hasattr_integrate(&die, DW_AT_external);
	declaration.file = declared_file(info, &die);
	if (!dwarf_decl_line(&die, &line) && line > 0)
		declaration.line = (uint32_t)line;
	return declaration;
}
