/* SPDX-License-Identifier: MIT */
#include "api/symtab.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "api/sort.h"
#include "count/module-list.h"
#include "count/module.h"
#include "sys/own-stack.h"
#include "sys/process.h"

#define COLD_SUFFIX ".cold"

/* The file stays mapped, so that names outlast their module. */
struct symtab {
	const char *strings;
	size_t function_count;
	uintptr_t functions[]; /* pointers to symbols, by address */
};

struct file {
	const char *bytes;
	size_t size;
};

struct request {
	const struct image *image;
	uint32_t number;
};

static const struct symtab no_symbols;
static const struct symtab *tables[MAX_LISTED_MODULES];

static const void *file_part(struct file file, size_t offset, size_t size)
{
	return offset <= file.size && size <= file.size - offset ? file.bytes + offset : NULL;
}

/* It may have been rebuilt since it was loaded. The notes hold the build ID. */
static bool is_loaded_file(struct file file, const struct image *image)
{
	const uint8_t *id;
	bool has_id = image_build_id(image, &id);

	for (size_t i = 0; i < image->segment_count; i++) {
		const ElfW(Phdr) *segment = &image->segments[i];
		const void *stored = file_part(file, segment->p_offset, segment->p_filesz);

		if ((has_id ? segment->p_type == PT_NOTE : segment_is_code(segment)) &&
		    (!stored || memcmp(stored, (const void *)(image->base + segment->p_vaddr),
				       segment->p_filesz) != 0))
			return false;
	}
	return true;
}

static uintptr_t address_of(uintptr_t symbol)
{
	return ((const ElfW(Sym) *)symbol)->st_value;
}

static struct symtab *index_section(struct file file, const ElfW(Shdr) *section,
				    const ElfW(Shdr) *names)
{
	const ElfW(Sym) *symbols = file_part(file, section->sh_offset, section->sh_size);
	const char *strings = file_part(file, names->sh_offset, names->sh_size);
	size_t count = section->sh_size / sizeof(*symbols);
	struct symtab *table;

	if (!symbols || !strings || !names->sh_size || strings[names->sh_size - 1])
		return NULL;
	table = process_map(sizeof(*table) + count * sizeof(table->functions[0]));
	if (!table)
		return NULL;
	*table = (struct symtab){ strings, 0 };
	for (size_t i = 0; i < count; i++)
		if (ELF32_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_value &&
		    symbols[i].st_name < names->sh_size &&
		    !strstr(strings + symbols[i].st_name, ".localalias"))
			table->functions[table->function_count++] = (uintptr_t)&symbols[i];
	sort_words(table->functions, table->function_count, address_of);
	return table;
}

static struct symtab *index_file(struct file file)
{
	const ElfW(Ehdr) *header = file_part(file, 0, sizeof(*header));
	const ElfW(Shdr) *best = NULL,
			 *sections = header ? file_part(file, header->e_shoff,
							header->e_shnum * sizeof(*sections)) :
					      NULL;

	for (size_t i = 0; sections && i < header->e_shnum; i++)
		if (sections[i].sh_link < header->e_shnum &&
		    (sections[i].sh_type == SHT_SYMTAB ||
		     (sections[i].sh_type == SHT_DYNSYM && !best)))
			best = &sections[i];
	return best ? index_section(file, best, &sections[best->sh_link]) : NULL;
}

static struct symtab *read_file(const char *path, const struct image *image)
{
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	struct file file = { MAP_FAILED, 0 };
	struct symtab *table;
	struct stat status;

	if (fd < 0)
		return NULL;
	if (!fstat(fd, &status)) {
		file.size = (size_t)status.st_size;
		file.bytes = mmap(NULL, file.size, PROT_READ, MAP_PRIVATE, fd, 0);
	}
	close(fd);
	if (file.bytes == MAP_FAILED)
		return NULL;
	table = is_loaded_file(file, image) ? index_file(file) : NULL;
	if (!table && !process_is_sandboxed())
		munmap((void *)file.bytes, file.size);
	return table;
}

static void read_table(void *context)
{
	const struct request *request = context;
	const struct module_names *names = module_names_of(request->number);
	const struct symtab *table;

	if (tables[request->number])
		return;
	table = names ? read_file(names->path, request->image) : NULL;
	store(&tables[request->number], table ? table : &no_symbols);
}

static const ElfW(Sym) *symbol_holding(const struct symtab *table, uintptr_t offset)
{
	size_t low = 0, high = table->function_count;
	const ElfW(Sym) *symbol;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (address_of(table->functions[middle]) <= offset)
			low = middle + 1;
		else
			high = middle;
	}
	symbol = low ? (const ElfW(Sym) *)table->functions[low - 1] : NULL;
	return symbol && (offset == symbol->st_value ||
			  offset - symbol->st_value < symbol->st_size) ?
		       symbol :
		       NULL;
}

/* Of static functions with one name, the nearest in the table is the one from the same object. */
static const ElfW(Sym) *owner_of_part(const struct symtab *table, const ElfW(Sym) *part)
{
	const char *name = table->strings + part->st_name, *suffix = strstr(name, COLD_SUFFIX);
	const ElfW(Sym) *owner = part;
	size_t least = SIZE_MAX;

	for (size_t i = 0; suffix && i < table->function_count; i++) {
		const ElfW(Sym) *symbol = (const ElfW(Sym) *)table->functions[i];
		const char *other = table->strings + symbol->st_name;
		size_t distance = (size_t)(symbol > part ? symbol - part : part - symbol);

		if (distance < least && !strncmp(other, name, (size_t)(suffix - name)) &&
		    !other[suffix - name]) {
			owner = symbol;
			least = distance;
		}
	}
	return owner;
}

bool symtab_find(const struct image *image, uint32_t number, uintptr_t address, bool whole,
		 struct symtab_function *function)
{
	const struct symtab *table;
	const ElfW(Sym) *symbol;

	if (number >= MAX_LISTED_MODULES)
		return false;
	if (!load(&tables[number]) && process_may_use_files())
		own_stack_run(read_table, &(struct request){ image, number });
	table = load(&tables[number]);
	symbol = table ? symbol_holding(table, address - image->base) : NULL;
	if (!symbol)
		return false;
	if (whole)
		symbol = owner_of_part(table, symbol);
	*function = (struct symtab_function){ table->strings + symbol->st_name,
					      image->base + symbol->st_value, symbol->st_size };
	return true;
}
