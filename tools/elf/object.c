/* SPDX-License-Identifier: MIT */
/*
 * Nothing in the object moves. A longer table of names is appended, and the
 * section headers are pointed at it.
 */
#include "elf/object.h"

#include <endian.h>
#include <string.h>

#include "elf/file.h"

#define SEVERAL G_MAXUINT
#define NATIVE_ORDER (BYTE_ORDER == LITTLE_ENDIAN ? ELFDATA2LSB : ELFDATA2MSB)

struct object {
	Elf *elf;
	GElf_Ehdr header;
	GHashTable *by_name, *by_symbol; /* the numbers of sections */
	GElf_Shdr symbols;
	GHashTable *own_symbols; /* their numbers, by that of their section */
};

static void index_symbols(struct object *object, Elf_Scn *table, const GElf_Shdr *header)
{
	int extension = elf_scnshndx(table);
	Elf_Data *data = elf_getdata(table, NULL);
	Elf_Data *numbers = extension > 0 ?
				    elf_getdata(elf_getscn(object->elf, (size_t)extension), NULL) :
				    NULL;
	GElf_Word large = 0;
	GElf_Sym symbol;

	object->symbols = *header;
	for (int i = 1; data && gelf_getsymshndx(data, numbers, i, &symbol, &large); i++) {
		char *name = elf_strptr(object->elf, header->sh_link, symbol.st_name);
		guint number = symbol.st_shndx == SHN_XINDEX ? large : symbol.st_shndx;

		if (GELF_ST_TYPE(symbol.st_info) == STT_SECTION)
			g_hash_table_insert(object->own_symbols, GUINT_TO_POINTER(number),
					    GINT_TO_POINTER(i));
		else if (name && number)
			g_hash_table_insert(object->by_symbol, name, GUINT_TO_POINTER(number));
	}
}

static void index_sections(struct object *object)
{
	GElf_Shdr header;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(object->elf, scn));) {
		const char *name = elf_section_name(object->elf, scn, &header);

		if (name && (header.sh_flags & SHF_EXECINSTR))
			g_hash_table_insert(
				object->by_name, (char *)name,
				GUINT_TO_POINTER(g_hash_table_contains(object->by_name, name) ?
							 SEVERAL :
							 (guint)elf_ndxscn(scn)));
		else if (name && header.sh_type == SHT_SYMTAB)
			index_symbols(object, scn, &header);
	}
}

static guint section_with(const struct object *object, const char *symbol, const char *name)
{
	guint number =
		symbol ? GPOINTER_TO_UINT(g_hash_table_lookup(object->by_symbol, symbol)) : 0;
	Elf_Scn *section = elf_getscn(object->elf, number);
	GElf_Shdr header;

	return g_strcmp0(elf_section_name(object->elf, section, &header), name) ? 0 : number;
}

static guint find_section(const struct object *object, const struct section_rename *rename,
			  bool trust_name)
{
	guint number = section_with(object, rename->symbol, rename->name);

	for (const char *const *alias = rename->aliases; !number && alias && *alias; alias++)
		number = section_with(object, *alias, rename->name);
	if (!number && trust_name)
		number = GPOINTER_TO_UINT(g_hash_table_lookup(object->by_name, rename->name));
	return number == SEVERAL ? 0 : number;
}

static void put_header(const struct object *object, GString *copy, size_t number,
		       const GElf_Shdr *header)
{
	char *table = copy->str + object->header.e_shoff;
	Elf32_Shdr narrow;

	if (gelf_getclass(object->elf) == ELFCLASS64) {
		memcpy(table + number * sizeof(*header), header, sizeof(*header));
		return;
	}
	memcpy(&narrow, table + number * sizeof(narrow), sizeof(narrow));
	narrow.sh_offset = (Elf32_Off)header->sh_offset;
	narrow.sh_size = (Elf32_Word)header->sh_size;
	memcpy(table + number * sizeof(narrow), &narrow, sizeof(narrow));
}

/* A symbol, like a section's header, begins with the offset of its name. */
static bool put_name(const struct object *object, GString *copy, enum rename_target target,
		     guint section, GElf_Word name)
{
	guint symbol = GPOINTER_TO_UINT(
		g_hash_table_lookup(object->own_symbols, GUINT_TO_POINTER(section)));
	size_t offset = target == RENAME_SECTION ?
				object->header.e_shoff +
					gelf_fsize(object->elf, ELF_T_SHDR, section, EV_CURRENT) :
				object->symbols.sh_offset +
					gelf_fsize(object->elf, ELF_T_SYM, symbol, EV_CURRENT);

	if (!section || (target == RENAME_ITS_SYMBOL && !symbol))
		return false;
	memcpy(copy->str + offset, &name, sizeof(name));
	return true;
}

static bool rename_in(const struct object *object, GString *copy, const GPtrArray *renames,
		      bool trust_names)
{
	enum rename_target target = ((const struct section_rename *)renames->pdata[0])->target;
	size_t names_number = object->symbols.sh_link, start = copy->len;
	Elf_Scn *names = target == RENAME_SECTION && elf_getshdrstrndx(object->elf, &names_number) ?
				 NULL :
				 elf_getscn(object->elf, names_number);
	const Elf_Data *old = elf_rawdata(names, NULL);
	bool renamed = false;
	GElf_Shdr header;

	if (!old || !old->d_buf)
		return false;
	g_string_append_len(copy, old->d_buf, (gssize)old->d_size);
	for (guint i = 0; i < renames->len; i++) {
		struct section_rename *rename = renames->pdata[i];

		if (!put_name(object, copy, target, find_section(object, rename, trust_names),
			      (GElf_Word)(copy->len - start)))
			continue;
		g_string_append_len(copy, rename->new_name, (gssize)strlen(rename->new_name) + 1);
		renamed = rename->is_done = true;
	}
	gelf_getshdr(names, &header);
	header.sh_offset = start;
	header.sh_size = copy->len - start;
	put_header(object, copy, names_number, &header);
	return renamed;
}

GString *object_rename_sections(const char *bytes, size_t size, const GPtrArray *renames,
				bool trust_names)
{
	g_autofree char *image = g_memdup2(bytes, size); /* libelf wants it aligned and writable */
	g_autoptr(GString) copy = g_string_new_len(bytes, (gssize)size);
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) by_symbol = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) own_symbols = g_hash_table_new(NULL, NULL);
	struct object object = { .by_name = by_name,
				 .by_symbol = by_symbol,
				 .own_symbols = own_symbols };
	bool renamed = false;

	elf_version(EV_CURRENT);
	object.elf = elf_memory(image, size);
	if (gelf_getehdr(object.elf, &object.header) && object.header.e_type == ET_REL &&
	    object.header.e_ident[EI_DATA] == NATIVE_ORDER) {
		index_sections(&object);
		renamed = rename_in(&object, copy, renames, trust_names);
	}
	elf_end(object.elf);
	return renamed ? g_steal_pointer(&copy) : NULL;
}
