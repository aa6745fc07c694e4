/* SPDX-License-Identifier: MIT */
#include "record/release/watched-module.h"

#include "base/extent.h"
#include "base/text.h"

struct watched_module *watched_module_new(const struct watch_method *method,
					  const struct elf_file *file, const char *path,
					  GError **error)
{
	struct watched_module *module;
	GElf_Phdr first = { 0 }, code = { 0 };

	if (file->header.e_machine != EM_X86_64 && file->header.e_machine != EM_386) {
		g_set_error(error, HOTORDER_ERROR, ERROR_FAILED, "not x86 code");
		return NULL;
	}
	elf_file_segment(file, PT_LOAD, &first);
	elf_file_code_segment(file, &code);
	module = g_atomic_rc_box_alloc0(method->module_size);
	*module = (struct watched_module){ .method = method,
					   .name = elf_file_module_name(file, path),
					   .entry_point = file->header.e_entry,
					   .first_address = first.p_vaddr,
					   .code_offset = code.p_offset,
					   .code_address = code.p_vaddr,
					   .code_bytes = code.p_filesz };
	return module;
}

struct watched_module *watched_module_hold(struct watched_module *module)
{
	return g_atomic_rc_box_acquire(module);
}

static void clear(void *pointer)
{
	struct watched_module *module = pointer;

	module->method->clear(module);
	g_free(module->name);
	g_free(module->build.id);
	g_free(module->build.path);
	g_clear_pointer(&module->entries, g_array_unref);
	g_clear_pointer(&module->leads, g_array_unref);
	g_free(module->names);
	resolver_free(module->resolver);
}

void watched_module_release(struct watched_module *module)
{
	g_atomic_rc_box_release_full(module, clear);
}

static bool is_skipped(const struct symbol_table *symbols, const struct entry *entry,
		       char *const *globs)
{
	const struct symbol *group = symbol_table_starting_at(symbols, entry->address);
	bool any = false;

	for (size_t i = group ? symbol_table_group_size(symbols, group) : 0; i--;) {
		g_autofree char *name = symbol_demangle(group[i].name);

		any |= text_matches_function(name, group[i].name, globs);
	}
	return any;
}

/* A program that asks where a section begins is likely to copy it or to check it. */
static bool is_read_as_data(const struct survey *survey, const struct symbol_table *symbols,
			    const struct entry *entry)
{
	return g_ptr_array_find_with_equal_func(
		symbols->bounded_sections,
		loaded_section_at(survey->code->code, entry->address)->name, g_str_equal, NULL);
}

static void leave_some(const struct survey *survey, const struct symbol_table *symbols,
		       char *const *skipped)
{
	for (guint i = 0; symbols && i < survey->entries->len; i++) {
		struct entry *entry = entry_at(survey->entries, i);

		if (skipped && is_skipped(symbols, entry, skipped))
			entry->left = LEFT_ON_REQUEST;
		else if (is_read_as_data(survey, symbols, entry))
			entry->left = LEFT_AS_READ;
	}
}

bool watched_module_add_functions(struct watched_module *module, const struct elf_file *file,
				  const struct selection *selection, enum search_effort effort,
				  GError **error)
{
	const struct symbol_table *symbols;
	g_autoptr(Survey) survey = NULL;

	module->build = elf_file_build(file);
	module->build.path = g_strdup(file->path);
	if (!module->build.id)
		return fail(error, "a malformed ELF file");
	module->resolver = resolver_open(&module->build, selection->sources, effort, error);
	if (!module->resolver)
		return false;
	symbols = resolver_symbols(module->resolver);
	if (!symbols && !selection->modules && symbol_sources_are_given(selection->sources))
		return fail(error, "stripped, and " NOT_AMONG_SOURCES);
	if (!symbols && !selection->modules)
		return fail(error, "stripped, with no debug file; --symbols can name one, "
				   "and --module records it without names");
	survey = survey_new(resolver_files(module->resolver), symbols);
	if (!survey->entries->len)
		return fail(error, symbols ? "no functions in the symbol table" :
					     "stripped, with no debug file and no unwind tables");
	leave_some(survey, symbols, selection->skipped);
	if (!module->method->prepare(module, survey, selection, error))
		return false;
	module->entries = g_array_ref(survey->entries);
	module->leads = survey_leads(survey);
	module->names = g_new0(const struct function_name *, module->entries->len);
	return true;
}

static const struct function_name *find_name(const struct watched_module *module,
					     const struct entry *entry)
{
	const struct function_name *name =
		entry->symbol ? resolver_function(module->resolver, entry->address) : NULL;

	return name ? name :
		      resolver_stand_in(module->resolver, module->build.id, entry->address,
					entry->size);
}

const struct function_name *watched_module_name(const struct watched_module *module, uint32_t entry)
{
	if (!module->names[entry])
		module->names[entry] = find_name(module, entry_at(module->entries, entry));
	return module->names[entry];
}

uint32_t watched_module_caller(const struct watched_module *module, uint64_t return_address)
{
	return module->entries ? entries_holding(module->entries, return_address - 1) : NONE;
}
