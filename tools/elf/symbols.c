/* SPDX-License-Identifier: MIT */
#include "elf/symbols.h"

#include <string.h>

#include "base/sorted.h"
#include "base/text.h"

#define SECTION_START "__start_"

/* Without DWARF, a/util.c and b/util.c are both "util.c", so later ones get a number. */
static const char *distinct_file(struct symbol_table *table, GHashTable *seen, const char *name)
{
	guint count = GPOINTER_TO_UINT(g_hash_table_lookup(seen, name)) + 1;
	g_autofree char *numbered = g_strdup_printf("%s (%u)", name, count);

	g_hash_table_insert(seen, (char *)name, GUINT_TO_POINTER(count));
	if (!*name)
		return NULL; /* ld lists the hidden globals under this one */
	return count == 1 ? name : string_pool_add(&table->pool, numbered);
}

static const char *without_version(struct symbol_table *table, const char *name)
{
	const char *at = strchr(name + 1, '@');

	return at ? g_string_chunk_insert_len(table->pool.strings, name, at - name) : name;
}

static int preference(const struct symbol *symbol)
{
	int by_binding = symbol->binding == STB_LOCAL ? 2 : symbol->binding == STB_WEAK;

	return (symbol->name[symbol_stem_length(symbol->name)] ? 3 : 0) + by_binding;
}

static int compare_symbols(const void *left, const void *right)
{
	const struct symbol *a = left, *b = right;

	if (a->address != b->address)
		return COMPARE(a->address, b->address);
	if (a->is_label != b->is_label)
		return COMPARE(a->is_label, b->is_label);
	if (preference(a) != preference(b))
		return COMPARE(preference(a), preference(b));
	return strcmp(b->name, a->name); /* C2 before C1: the section has the C2 name */
}

static bool is_in_code(Elf *elf, const GElf_Sym *entry)
{
	GElf_Shdr header;

	return entry->st_shndx < SHN_LORESERVE &&
	       gelf_getshdr(elf_getscn(elf, entry->st_shndx), &header) &&
	       header.sh_flags & SHF_EXECINSTR && entry->st_value - header.sh_addr < header.sh_size;
}

static int compare_variables(const void *a, const void *b)
{
	return COMPARE(((const struct variable *)a)->address,
		       ((const struct variable *)b)->address);
}

static void add_symbols(struct symbol_table *table, Elf *elf, Elf_Scn *section, size_t strings)
{
	g_autoptr(GHashTable) files_seen = g_hash_table_new(g_str_hash, g_str_equal);
	Elf_Data *data = elf_getdata(section, NULL);
	const char *file = NULL;
	GElf_Sym entry;

	for (int i = 1; gelf_getsym(data, i, &entry); i++) {
		const char *name = elf_strptr(elf, strings, entry.st_name);
		struct symbol symbol = { .address = entry.st_value,
					 .size = entry.st_size,
					 .binding = GELF_ST_BIND(entry.st_info),
					 .imported = entry.st_shndx == SHN_UNDEF };

		if (GELF_ST_TYPE(entry.st_info) == STT_OBJECT && entry.st_size)
			g_array_append_vals(table->variables,
					    (&(struct variable){ entry.st_value, entry.st_size }),
					    1);
		if (!name || strnlen(name, MAX_NAME_BYTES + 1) > MAX_NAME_BYTES)
			continue;
		if (GELF_ST_TYPE(entry.st_info) == STT_FILE) {
			file = distinct_file(table, files_seen, name);
			g_ptr_array_add(table->files, (char *)name);
		}
		if (symbol.binding == STB_LOCAL &&
		    GELF_ST_VISIBILITY(entry.st_other) == STV_DEFAULT)
			symbol.file = file;
		if (g_str_has_prefix(name, SECTION_START))
			g_ptr_array_add(table->bounded_sections,
					(char *)name + strlen(SECTION_START));
		/* A label that is local to its file is most likely a place within a function. */
		symbol.is_label = GELF_ST_TYPE(entry.st_info) == STT_NOTYPE && !symbol.file &&
				  is_in_code(elf, &entry);
		if (!*name || (GELF_ST_TYPE(entry.st_info) != STT_FUNC && !symbol.imported &&
			       !symbol.is_label))
			continue;
		symbol.name = without_version(table, name);
		g_array_append_val(table->symbols, symbol);
	}
}

static void drop_labels_in_functions(GArray *array)
{
	struct symbol *symbols = (struct symbol *)array->data;
	uint64_t end = 0;
	guint kept = 0;

	for (guint i = 0; i < array->len; i++) {
		if (!symbols[i].is_label)
			end = MAX(end, symbols[i].address + MAX(symbols[i].size, 1));
		if (!symbols[i].is_label || symbols[i].address >= end)
			symbols[kept++] = symbols[i];
		else if (symbols[kept - 1].address == symbols[i].address)
			symbols[kept - 1].has_label = true;
	}
	g_array_set_size(array, kept);
}

struct symbol_table *symbol_table_read(const struct elf_file *file, GElf_Word type)
{
	GElf_Shdr header;
	Elf_Scn *section = elf_file_section(file, type, &header);
	struct symbol_table *table;

	if (!elf_getdata(section, NULL))
		return NULL;
	table = g_new(struct symbol_table, 1);
	table->symbols = g_array_new(false, false, sizeof(struct symbol));
	table->variables = g_array_new(false, false, sizeof(struct variable));
	table->files = g_ptr_array_new();
	table->bounded_sections = g_ptr_array_new();
	string_pool_init(&table->pool);
	add_symbols(table, file->elf, section, header.sh_link);
	/* An embedded table leaves out what its host exports. */
	if (file->host && (section = elf_file_section(file->host, SHT_DYNSYM, &header)))
		add_symbols(table, file->host->elf, section, header.sh_link);
	g_array_sort(table->symbols, compare_symbols);
	drop_labels_in_functions(table->symbols);
	g_array_sort(table->variables, compare_variables);
	return table;
}

void symbol_table_free(struct symbol_table *table)
{
	if (!table)
		return;
	g_array_unref(table->symbols);
	g_array_unref(table->variables);
	g_ptr_array_unref(table->files);
	g_ptr_array_unref(table->bounded_sections);
	string_pool_clear(&table->pool);
	g_free(table);
}

static const struct symbol *symbol_at(const struct symbol_table *table, size_t index)
{
	return &g_array_index(table->symbols, struct symbol, index);
}

static size_t count_below(const struct symbol_table *table, uint64_t address)
{
	return address ? COUNT_UP_TO(table->symbols, struct symbol, address - 1) : 0;
}

const struct symbol *symbol_table_starting_at(const struct symbol_table *table, uint64_t address)
{
	size_t index = table && address ? count_below(table, address) : SIZE_MAX;

	if (!table || index >= table->symbols->len || symbol_at(table, index)->address != address)
		return NULL;
	return symbol_at(table, index);
}

const struct symbol *symbol_table_holding(const struct symbol_table *table, uint64_t address)
{
	size_t count = table ? count_below(table, address + 1) : 0;
	const struct symbol *first =
		count ? symbol_table_starting_at(table, symbol_at(table, count - 1)->address) :
			NULL;

	return first && address - first->address < first->size ? first : NULL;
}

size_t symbol_table_group_size(const struct symbol_table *table, const struct symbol *first)
{
	const struct symbol *end = symbol_at(table, 0) + table->symbols->len;
	size_t size = 1;

	while (first + size < end && first[size].address == first->address)
		size++;
	return size;
}

const struct variable *symbol_table_variable_at(const struct symbol_table *table, uint64_t address)
{
	guint count = COUNT_UP_TO(table->variables, struct variable, address);
	const struct variable *variable =
		count ? &g_array_index(table->variables, struct variable, count - 1) : NULL;

	return variable && address - variable->address < variable->size ? variable : NULL;
}

bool symbol_table_imports(const struct symbol_table *table, const char *name)
{
	for (size_t i = 0; table && i < table->symbols->len; i++)
		if (symbol_at(table, i)->imported && !strcmp(symbol_at(table, i)->name, name))
			return true;
	return false;
}
