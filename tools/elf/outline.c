/* SPDX-License-Identifier: MIT */
#include "elf/outline.h"

#include <string.h>

#include "base/text.h"
#include "record-format.h"

/* An output section, by its number. */
struct home {
	const char *name; /* NULL if it is not loaded */
	uint64_t address;
	bool is_code;
};

static GArray *read_homes(Elf *elf)
{
	GArray *homes = g_array_new(false, true, sizeof(struct home));
	GElf_Shdr header;

	g_array_append_vals(homes, &(struct home){ .name = g_intern_string("") }, 1);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));) {
		const char *name = elf_section_name(elf, scn, &header);
		struct home home = { 0 };

		if (name && (header.sh_flags & SHF_ALLOC)) {
			home.name = g_intern_string(section_home(name));
			home.address = header.sh_addr;
			home.is_code = header.sh_flags & SHF_EXECINSTR;
		}
		g_array_append_val(homes, home);
	}
	return homes;
}

/* The assembler's own labels, marks for disassemblers, and the stubs for jumps that are too far. */
static bool depends_on_layout(const struct outline_symbol *symbol)
{
	const char *name = symbol->name;

	if (g_str_has_prefix(name, ".L"))
		return true;
	if (!symbol->is_code || symbol->binding != STB_LOCAL)
		return false;
	if (g_str_has_prefix(name, "__"))
		return strstr(name, "Thunk_") || g_str_has_suffix(name, "_veneer");
	return *name == '$' || strstr(name, "$thunk") || g_str_has_prefix(name, "e843419@");
}

int outline_symbol_compare(const struct outline_symbol *a, const struct outline_symbol *b)
{
	if (a->key != b->key)
		return COMPARE(a->key, b->key);
	return a->size != b->size ? COMPARE(a->size, b->size) : COMPARE(a->type, b->type);
}

static int compare_symbols(const void *left, const void *right)
{
	const struct outline_symbol *a = left, *b = right;
	const int order = outline_symbol_compare(a, b);

	return order ? order : COMPARE(a->address, b->address);
}

static struct outline_symbol symbol_of(const GElf_Sym *entry, const char *name, const GArray *homes)
{
	struct home home = entry->st_shndx < MIN(homes->len, SHN_LORESERVE) ?
				   g_array_index(homes, struct home, entry->st_shndx) :
				   (struct home){ g_intern_string("*"), entry->st_value, false };
	uint8_t type = GELF_ST_TYPE(entry->st_info);

	return (struct outline_symbol){
		.address = entry->st_value,
		.size = entry->st_size,
		.offset = entry->st_value - (type == STT_TLS ? 0 : home.address),
		.name = name,
		.section = home.name,
		.type = type,
		.binding = GELF_ST_BIND(entry->st_info),
		.is_code = home.is_code,
		.is_in_text = home.is_code,
	};
}

static GArray *read_symbols(const struct elf_file *file, GElf_Word type, const GArray *homes)
{
	GArray *symbols = g_array_new(false, false, sizeof(struct outline_symbol));
	GElf_Shdr header, unused;
	Elf_Data *data = elf_getdata(elf_file_section(file, type, &header), NULL);
	Elf_Data *versions = elf_getdata(elf_file_section(file, SHT_GNU_versym, &unused), NULL);
	uint64_t source = 0;
	GElf_Sym entry;

	for (int i = 1; data && gelf_getsym(data, i, &entry); i++) {
		const char *name = elf_strptr(file->elf, header.sh_link, entry.st_name);
		struct outline_symbol symbol = symbol_of(&entry, name, homes);
		GElf_Versym version = 0;

		if (name && symbol.type == STT_FILE)
			source = symbol_hash_64(name);
		if (!name || !*name || !symbol.section || symbol.type == STT_FILE ||
		    symbol.type == STT_SECTION || depends_on_layout(&symbol))
			continue;
		if (type == SHT_DYNSYM && versions)
			gelf_getversym(versions, i, &version);
		symbol.name_key = symbol_hash_64(name);
		symbol.key =
			record_mix(symbol.name_key, symbol.binding == STB_LOCAL ? source : version);
		g_array_append_val(symbols, symbol);
	}
	g_array_sort(symbols, compare_symbols);
	return symbols;
}

/* The loader fills a list from its relocations, whatever the file has there. */
static void relocate_calls(const struct elf_file *file, const GElf_Shdr *list, size_t word_size,
			   struct outline_call *calls)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		Elf_Data *data, *symbols;
		GElf_Rela entry;

		if (!gelf_getshdr(scn, &header) || header.sh_type != SHT_RELA ||
		    !(header.sh_flags & SHF_ALLOC))
			continue;
		data = elf_getdata(scn, NULL);
		symbols = elf_getdata(elf_getscn(file->elf, header.sh_link), NULL);
		for (int i = 0; data && gelf_getrela(data, i, &entry); i++) {
			uint64_t index = (entry.r_offset - list->sh_addr) / word_size;
			GElf_Sym symbol = { 0 };

			if (index >= list->sh_size / word_size)
				continue;
			if (GELF_R_SYM(entry.r_info))
				gelf_getsym(symbols, (int)GELF_R_SYM(entry.r_info), &symbol);
			calls[index].address = symbol.st_value + (uint64_t)entry.r_addend;
		}
	}
}

static void add_calls(const struct elf_file *file, const GElf_Shdr *list, GArray *calls)
{
	size_t word_size = gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT);
	const Elf_Data *words = elf_getdata_rawchunk(file->elf, (int64_t)list->sh_offset,
						     list->sh_size, ELF_T_ADDR);
	guint first = calls->len;

	for (size_t i = 0; words && i < list->sh_size / word_size; i++) {
		struct outline_call call = { word_size == sizeof(uint64_t) ?
						     ((const uint64_t *)words->d_buf)[i] :
						     ((const uint32_t *)words->d_buf)[i],
					     NULL };

		g_array_append_val(calls, call);
	}
	if (calls->len > first)
		relocate_calls(file, list, word_size,
			       &g_array_index(calls, struct outline_call, first));
}

/* Of the functions at one address, the one with the least key stands for all. An empty one may
 * merely lie there. */
static void name_calls(const struct outline *outline)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_int64_hash, g_int64_equal);
	struct outline_call *calls = (struct outline_call *)outline->calls->data;

	for (guint i = 0; i < outline->calls->len; i++)
		g_hash_table_insert(names, &calls[i].address, NULL);
	for (guint i = outline->symbols->len; i--;) {
		const struct outline_symbol *symbol = outline_symbol(outline->symbols, i);
		const struct outline_symbol *known;

		if (symbol->type == STT_FUNC &&
		    g_hash_table_lookup_extended(names, &symbol->address, NULL, (void **)&known) &&
		    (symbol->size || !known || !known->size))
			g_hash_table_insert(names, (void *)&symbol->address, (void *)symbol);
	}
	for (guint i = 0; i < outline->calls->len; i++)
		calls[i].symbol = g_hash_table_lookup(names, &calls[i].address);
}

static void read_calls(struct outline *outline)
{
	static const char *const lists[] = { ".preinit_array", ".init_array", ".ctors",
					     ".fini_array",    ".dtors",      NULL };
	const struct elf_file *file = outline->file;
	GElf_Shdr header;

	outline->calls = g_array_new(false, false, sizeof(struct outline_call));
	g_array_append_vals(outline->calls,
			    &(struct outline_call){ .address = file->header.e_entry }, 1);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(file->elf, scn));) {
		const char *name = elf_section_name(file->elf, scn, &header);

		if (name && g_strv_contains(lists, name))
			add_calls(file, &header, outline->calls);
	}
	name_calls(outline);
}

static GString *read_libraries(const struct elf_file *file)
{
	static const GElf_Sxword tags[] = { DT_NEEDED, DT_SONAME, DT_RPATH, DT_RUNPATH };
	GString *libraries = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(tags); i++) {
		g_autoptr(GPtrArray) names = elf_file_dynamic_strings(file, tags[i]);

		for (guint j = 0; j < names->len; j++)
			g_string_append_printf(libraries, "%s%s", libraries->len ? " " : "",
					       (char *)names->pdata[j]);
	}
	return libraries;
}

struct outline *outline_read(const char *path, GError **error)
{
	struct elf_file *file = elf_file_open(path, error);
	g_autoptr(GArray) homes = file ? read_homes(file->elf) : NULL;
	struct outline *outline;
	const struct code_section *entry;
	GElf_Phdr segment;

	if (!file)
		return NULL;
	outline = g_new(struct outline, 1);
	outline->file = file;
	outline->symbols = read_symbols(file, SHT_SYMTAB, homes);
	outline->dynamic_symbols = read_symbols(file, SHT_DYNSYM, homes);
	outline->libraries = read_libraries(file);
	read_calls(outline);
	code_sections_read(&outline->sections, file);
	entry = code_section_at(&outline->sections, file->header.e_entry);
	outline->has_own_entry = file->header.e_type != ET_DYN ||
				 elf_file_segment(file, PT_INTERP, &segment) || !entry ||
				 entry->start != file->header.e_entry;
	return outline;
}

/* The names of the output sections that the map's sections went into. */
static GHashTable *find_homes(const struct outline *outline, const struct link_map *map)
{
	GHashTable *homes = g_hash_table_new(g_str_hash, g_str_equal);

	for (guint i = 0; i < map->sections->len; i++) {
		const struct code_section *output = code_section_at(
			&outline->sections, link_map_section(map->sections, i)->address);

		if (output)
			g_hash_table_add(homes, (char *)section_home(output->name));
	}
	return homes;
}

void outline_narrow_text(struct outline *outline, const struct link_map *map)
{
	g_autoptr(GHashTable) homes = find_homes(outline, map);

	for (guint i = 0; i < outline->symbols->len; i++) {
		struct outline_symbol *symbol =
			&g_array_index(outline->symbols, struct outline_symbol, i);

		symbol->is_in_text =
			symbol->is_code && (section_is_text(symbol->section) ||
					    g_hash_table_contains(homes, symbol->section));
	}
}

void outline_free(struct outline *outline)
{
	if (!outline)
		return;
	g_array_unref(outline->symbols);
	g_array_unref(outline->dynamic_symbols);
	g_array_unref(outline->calls);
	g_string_free(outline->libraries, true);
	code_sections_clear(&outline->sections);
	elf_file_free(outline->file);
	g_free(outline);
}
