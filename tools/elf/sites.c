/* SPDX-License-Identifier: MIT */
#include "elf/sites.h"

#include <string.h>

#include "base/text.h"

#define LOADER_HOOK "_dl_debug_state"

static void sites_clear(void *pointer)
{
	struct sites *sites = pointer;

	g_free(sites->name);
	g_free(sites->build.id);
	g_free(sites->build.path);
	g_array_unref(sites->all);
	g_clear_pointer(&sites->entries, g_array_unref);
	g_ptr_array_unref(sites->doubtful);
	resolver_free(sites->resolver);
	block_map_free(sites->blocks);
}

struct sites *sites_hold(struct sites *sites)
{
	return g_atomic_rc_box_acquire(sites);
}

void sites_release(struct sites *sites)
{
	g_atomic_rc_box_release_full(sites, sites_clear);
}

struct sites *sites_new(const struct elf_file *file, const char *path, GError **error)
{
	struct sites *sites;
	GElf_Phdr segment;

	if (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_386) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "not x86 code");
		return NULL;
	}
	sites = g_atomic_rc_box_new0(struct sites);
	sites->name = elf_file_module_name(file, path);
	sites->all = g_array_new(false, false, sizeof(struct site));
	sites->doubtful = g_ptr_array_new();
	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X && segment.p_filesz) {
			sites->code_offset = segment.p_offset;
			sites->code_address = segment.p_vaddr;
		}
	}
	return sites;
}

/* Where the program has a trap of its own, we can have none. */
static void add_site(struct sites *sites, struct site site)
{
	if (site.original != TRAP_INSTRUCTION)
		g_array_append_val(sites->all, site);
}

static const struct symbol *find_hook(const struct symbol_table *table)
{
	for (guint i = 0; table && i < table->symbols->len; i++)
		if (!strcmp(g_array_index(table->symbols, struct symbol, i).name, LOADER_HOOK))
			return &g_array_index(table->symbols, struct symbol, i);
	return NULL;
}

void sites_add_loader(struct sites *sites, const struct elf_file *file)
{
	g_autoptr(GPtrArray) needed = elf_file_dynamic_strings(file, DT_NEEDED);
	g_autoptr(SymbolTable) exported = needed->len ? NULL : symbol_table_read(file, SHT_DYNSYM);
	const struct symbol *hook = find_hook(exported);
	g_autoptr(SymbolTable) all =
		needed->len || hook ? NULL : symbol_table_read(file, SHT_SYMTAB);
	g_autoptr(MachineCode) code = NULL;
	const uint8_t *bytes;

	hook = hook ? hook : find_hook(all);
	if (!hook)
		return;
	code = machine_code_read(file);
	bytes = machine_code_at(code, hook->address, 1);
	if (bytes)
		add_site(sites, (struct site){ hook->address, 0, *bytes, SITE_LOADER });
}

/* A map that belongs to other code would put traps inside instructions. Cold parts have no type. */
static bool fits_symbols(const struct sites *sites, const struct mapped_block *block)
{
	const struct symbol *holder =
		symbol_table_holding(resolver_symbols(sites->resolver), block->address);

	return !holder || block->size <= holder->size - (block->address - holder->address);
}

static bool add_blocks(struct sites *sites, const struct machine_code *code, guint function)
{
	const struct mapped_function *mapped =
		block_map_function_at(sites->blocks, sites_entry(sites, function)->address);

	for (uint32_t i = 0; mapped && i < mapped->block_count; i++) {
		const struct mapped_block *block = block_map_block(sites->blocks, mapped, i);
		const uint8_t *bytes = machine_code_at(code, block->address, block->size);

		if (!block->size || block->address == mapped->address)
			continue;
		if (!bytes || !fits_symbols(sites, block))
			return false;
		add_site(sites, (struct site){ block->address, function, *bytes, SITE_BLOCK });
	}
	return true;
}

static int compare_addresses(const void *a, const void *b)
{
	return COMPARE(((const struct site *)a)->address, ((const struct site *)b)->address);
}

static int compare_sites(const void *a, const void *b)
{
	int order = compare_addresses(a, b);

	return order ? order :
		       COMPARE(((const struct site *)b)->kind, ((const struct site *)a)->kind);
}

/* At one address the later kind wins: foo.cold is a block of foo. */
static void sort_sites(GArray *array)
{
	struct site *sites = (struct site *)array->data;
	guint kept = 0;

	g_array_sort(array, compare_sites);
	for (guint i = 0; i < array->len; i++)
		if (!kept || sites[kept - 1].address != sites[i].address)
			sites[kept++] = sites[i];
	g_array_set_size(array, kept);
}

static const struct elf_file *file_with_symbols(const GPtrArray *files)
{
	GElf_Shdr header;
	guint at = 0;

	while (at + 1 < files->len && !elf_file_section(files->pdata[at], SHT_SYMTAB, &header))
		at++;
	return files->pdata[at];
}

static bool add_entries(struct sites *sites, const struct elf_file *file, GError **error)
{
	g_autoptr(MachineCode) code = machine_code_read(file);
	guint before = sites->all->len;

	sites->entries = entries_find(code, file_with_symbols(resolver_files(sites->resolver)),
				      resolver_symbols(sites->resolver), sites->doubtful);
	for (guint i = 0; i < sites->entries->len; i++) {
		const struct entry *entry = sites_entry(sites, i);

		add_site(sites, (struct site){ entry->address, i, entry->first_byte, SITE_ENTRY });
		if (!add_blocks(sites, code, i)) {
			g_array_set_size(sites->all, before);
			return fail(error, "the block map does not fit the code; link it again");
		}
	}
	sort_sites(sites->all);
	return sites->entries->len || fail(error, "no functions in the symbol table");
}

bool sites_add_functions(struct sites *sites, const struct elf_file *file,
			 struct symbol_sources *sources, bool with_blocks, GError **error)
{
	sites->build = elf_file_build(file);
	sites->build.path = g_strdup(file->path);
	if (!sites->build.id)
		return fail(error, "a malformed ELF file");
	sites->resolver = resolver_open(&sites->build, sources, error);
	if (!sites->resolver)
		return false;
	if (!resolver_symbols(sites->resolver))
		return fail(error, "stripped, with no debug file; --symbols can name one");
	if (with_blocks &&
	    !(sites->blocks = block_map_read(resolver_files(sites->resolver), error)))
		return false;
	return add_entries(sites, file, error);
}

bool sites_find(const struct sites *sites, uint64_t address, guint *index)
{
	return g_array_binary_search(sites->all, &(struct site){ .address = address },
				     compare_addresses, index);
}

static int compare_with_inside(const void *element, const void *wanted)
{
	const struct entry *entry = element;
	uint64_t address = ((const struct entry *)wanted)->address;

	if (address <= entry->address)
		return 1;
	return address - entry->address < entry->size ? 0 : -1;
}

bool sites_find_holder(const struct sites *sites, uint64_t address, guint *function)
{
	return sites->entries &&
	       g_array_binary_search(sites->entries, &(struct entry){ .address = address },
				     compare_with_inside, function);
}
