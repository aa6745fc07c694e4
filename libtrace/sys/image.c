/* SPDX-License-Identifier: MIT */
#include "sys/image.h"

#include "record-format.h"

#define SYMBOL_TYPE(symbol) ELF32_ST_TYPE((symbol)->st_info)
#define RELOCATION_SYMBOL(info) _ElfW(ELF, __ELF_NATIVE_CLASS, R_SYM)(info)
#define VERSION_HIDDEN 0x8000

unsigned long __getauxval(unsigned long type); /* a reserved name, so not the program's */

struct dynamic {
	uintptr_t base;
	const ElfW(Dyn) *entries;
};

/* These run before our imports are bound, when strcmp may be the program's. */
bool text_starts_with(const char *text, const char *prefix)
{
	while (*prefix && *text == *prefix) {
		text++;
		prefix++;
	}
	return !*prefix;
}

bool text_equal(const char *a, const char *b)
{
	return text_starts_with(a, b) && text_starts_with(b, a);
}

static uintptr_t dynamic_value(struct dynamic dynamic, ElfW(Sxword) tag)
{
	for (const ElfW(Dyn) *entry = dynamic.entries; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

/* glibc relocates these entries in place, except where the section is read-only. */
static const void *dynamic_pointer(struct dynamic dynamic, ElfW(Sxword) tag)
{
	uintptr_t value = dynamic_value(dynamic, tag);

	return (const void *)(value && value < dynamic.base ? value + dynamic.base : value);
}

static const char *dynamic_soname(struct dynamic dynamic)
{
	const char *strings = dynamic_pointer(dynamic, DT_STRTAB);

	return strings ? strings + dynamic_value(dynamic, DT_SONAME) : "";
}

static struct dynamic dynamic_of_map(const struct link_map *map)
{
	return (struct dynamic){ map->l_addr, map->l_ld };
}

static struct dynamic dynamic_of_image(const struct image *image)
{
	const ElfW(Phdr) *segment = image_segment(image, PT_DYNAMIC);

	return (struct dynamic){ image->base,
				 segment ? (const void *)(image->base + segment->p_vaddr) : NULL };
}

bool image_from_header(struct image *image, const struct link_map *map, const void *header)
{
	const ElfW(Ehdr) *elf = header;

	if (!elf || !text_starts_with(header, ELFMAG))
		return false;
	image->base = map->l_addr;
	image->name = map->l_name;
	image->segments = (const void *)((const char *)header + elf->e_phoff);
	image->segment_count = elf->e_phnum;
	return true;
}

#define for_each_segment(segment, image)                      \
	for (const ElfW(Phdr) *(segment) = (image)->segments; \
	     (segment) < (image)->segments + (image)->segment_count; (segment)++)

const ElfW(Phdr) *image_segment(const struct image *image, ElfW(Word) type)
{
	for_each_segment(segment, image)
		if (segment->p_type == type)
			return segment;
	return NULL;
}

static const ElfW(Phdr) *segment_at(const struct image *image, uintptr_t address)
{
	for_each_segment(segment, image)
		if (segment->p_type == PT_LOAD &&
		    address - image->base - segment->p_vaddr < segment->p_memsz)
			return segment;
	return NULL;
}

bool image_holds(const struct image *image, uintptr_t address)
{
	return segment_at(image, address);
}

bool image_has_data_at(const struct image *image, uintptr_t address)
{
	const ElfW(Phdr) *segment = segment_at(image, address);

	return segment && segment->p_flags & PF_W;
}

void image_extent(const struct image *image, uintptr_t *start, uintptr_t *end)
{
	*start = *end = image->base + image_segment(image, PT_LOAD)->p_vaddr;
	for_each_segment(segment, image)
		if (segment->p_type == PT_LOAD)
			*end = image->base + segment->p_vaddr + segment->p_memsz;
}

bool segment_is_code(const ElfW(Phdr) *segment)
{
	return segment->p_type == PT_LOAD && (segment->p_flags & PF_X) && (segment->p_flags & PF_R);
}

size_t image_code_size(const struct image *image)
{
	size_t size = 0;

	for_each_segment(segment, image)
		if (segment_is_code(segment))
			size += segment->p_filesz;
	return size;
}

uint64_t image_code_hash(const struct image *image)
{
	uint64_t hash = 0;

	for_each_segment(segment, image) {
		size_t skip = segment->p_offset ? 0 : CODE_HASH_SKIP;

		if (segment_is_code(segment) && segment->p_filesz > skip)
			hash = record_hash(hash,
					   (const char *)(image->base + segment->p_vaddr) + skip,
					   segment->p_filesz - skip);
	}
	return hash;
}

const char *image_soname(const struct image *image)
{
	return dynamic_soname(dynamic_of_image(image));
}

static size_t find_build_id(const char *notes, size_t size, size_t alignment, const uint8_t **id)
{
	for (size_t at = 0; at + sizeof(ElfW(Nhdr)) <= size;) {
		const ElfW(Nhdr) *note = (const void *)(notes + at);
		size_t content = (at + sizeof(*note) + note->n_namesz + alignment - 1) & -alignment;

		if (content > size || note->n_descsz > size - content)
			break;
		if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof(ELF_NOTE_GNU) &&
		    text_equal((const char *)(note + 1), ELF_NOTE_GNU)) {
			*id = (const uint8_t *)notes + content;
			return note->n_descsz;
		}
		at = (content + note->n_descsz + alignment - 1) & -alignment;
	}
	return 0;
}

size_t image_build_id(const struct image *image, const uint8_t **id)
{
	size_t size = 0;

	for_each_segment(segment, image) {
		uintptr_t notes = image->base + segment->p_vaddr;

		if (!size && segment->p_type == PT_NOTE && image_holds(image, notes))
			size = find_build_id((const char *)notes, segment->p_memsz,
					     segment->p_align == 8 ? 8 : 4, id);
	}
	return size;
}

static void visit_relocations(struct dynamic dynamic, ElfW(Sxword) table_tag, ElfW(Sxword) size_tag,
			      bool has_addends, import_visitor *visit, void *context)
{
	const ElfW(Sym) *symbols = dynamic_pointer(dynamic, DT_SYMTAB);
	const char *strings = dynamic_pointer(dynamic, DT_STRTAB);
	const char *table = dynamic_pointer(dynamic, table_tag);
	size_t size = table && symbols ? dynamic_value(dynamic, size_tag) : 0;

	for (size_t at = 0; at < size; at += has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel))) {
		const ElfW(Rela) *relocation = (const void *)(table + at);
		size_t index = RELOCATION_SYMBOL(relocation->r_info);
		struct import import = { strings + symbols[index].st_name,
					 (void **)(dynamic.base + relocation->r_offset) };

		if (index && !(has_addends && relocation->r_addend))
			visit(&import, context);
	}
}

void image_visit_imports(const struct image *image, import_visitor *visit, void *context)
{
	struct dynamic dynamic = dynamic_of_image(image);

	visit_relocations(dynamic, DT_JMPREL, DT_PLTRELSZ,
			  dynamic_value(dynamic, DT_PLTREL) == DT_RELA, visit, context);
	visit_relocations(dynamic, DT_RELA, DT_RELASZ, true, visit, context);
	visit_relocations(dynamic, DT_REL, DT_RELSZ, false, visit, context);
}

/* These walks take no lock: they end among the objects that are never unloaded. */
const struct link_map *loaded_self(void)
{
	const struct link_map *map = _r_debug.r_map;

	while (map && map->l_ld != _DYNAMIC)
		map = map->l_next;
	return map;
}

const struct link_map *loaded_library(const char *soname_prefix)
{
	const struct link_map *map = _r_debug.r_map;

	while (map && !text_starts_with(dynamic_soname(dynamic_of_map(map)), soname_prefix))
		map = map->l_next;
	return map;
}

const void *loaded_debug_state(void)
{
	return (const void *)dynamic_value(dynamic_of_map(_r_debug.r_map), DT_DEBUG);
}

static uint32_t gnu_hash(const char *name)
{
	uint32_t hash = 5381;

	while (*name)
		hash = hash * 33 + (uint8_t)*name++;
	return hash;
}

/* The default version of a symbol that this very object defines. */
static const ElfW(Sym) *find_definition(struct dynamic dynamic, const char *name)
{
	const struct {
		uint32_t bucket_count, first_symbol, bloom_count, bloom_shift;
		ElfW(Addr) bloom[];
	} *table = dynamic_pointer(dynamic, DT_GNU_HASH);
	const ElfW(Sym) *symbols = dynamic_pointer(dynamic, DT_SYMTAB);
	const ElfW(Half) *versions = dynamic_pointer(dynamic, DT_VERSYM);
	const char *strings = dynamic_pointer(dynamic, DT_STRTAB);
	const uint32_t *buckets;

	if (!table || !table->bucket_count || !symbols || !strings)
		return NULL;
	buckets = (const void *)(table->bloom + table->bloom_count);
	for (uint32_t i = buckets[gnu_hash(name) % table->bucket_count]; i; i++) {
		if (symbols[i].st_shndx != SHN_UNDEF &&
		    text_equal(strings + symbols[i].st_name, name) &&
		    !(versions && versions[i] & VERSION_HIDDEN))
			return &symbols[i];
		if (buckets[table->bucket_count + i - table->first_symbol] & 1)
			break;
	}
	return NULL;
}

/* Without a GNU hash table, the old one gives the number of symbols. */
bool loaded_defines(const struct link_map *map, const char *name)
{
	struct dynamic dynamic = dynamic_of_map(map);
	const Elf_Symndx *old_table = dynamic_pointer(dynamic, DT_HASH);
	const ElfW(Sym) *symbols = dynamic_pointer(dynamic, DT_SYMTAB);
	const char *strings = dynamic_pointer(dynamic, DT_STRTAB);

	if (!old_table || dynamic_value(dynamic, DT_GNU_HASH))
		return find_definition(dynamic, name);
	for (Elf_Symndx i = 0; i < old_table[1]; i++)
		if (symbols[i].st_shndx != SHN_UNDEF &&
		    text_equal(strings + symbols[i].st_name, name))
			return true;
	return false;
}

/* Each architecture gives a resolver other arguments. With NULL, the loader's binding stands. */
static void *resolve_indirect(uintptr_t resolver)
{
#if defined(__x86_64__) || defined(__i386__)
	return ((void *(*)(void))resolver)();
#elif defined(__aarch64__)
	/* A resolver reads its second argument only if bit 62 of the first says so. */
	return ((void *(*)(uint64_t, void *))resolver)(__getauxval(AT_HWCAP), NULL);
#else
	(void)resolver;
	return NULL;
#endif
}

void *loaded_function(const struct link_map *map, const char *name)
{
	const ElfW(Sym) *symbol = map ? find_definition(dynamic_of_map(map), name) : NULL;

	if (!symbol)
		return NULL;
	if (SYMBOL_TYPE(symbol) == STT_GNU_IFUNC)
		return resolve_indirect(map->l_addr + symbol->st_value);
	return SYMBOL_TYPE(symbol) == STT_FUNC ? (void *)(map->l_addr + symbol->st_value) : NULL;
}

void *loaded_variable(const struct link_map *map, const char *name)
{
	const ElfW(Sym) *symbol = map ? find_definition(dynamic_of_map(map), name) : NULL;

	return symbol && SYMBOL_TYPE(symbol) == STT_OBJECT ?
		       (void *)(map->l_addr + symbol->st_value) :
		       NULL;
}
