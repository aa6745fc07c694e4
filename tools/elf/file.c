/* SPDX-License-Identifier: MIT */
#include "elf/file.h"

#include <elfutils/libdwelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "record-format.h"

static bool read_headers(struct elf_file *file, GError **error)
{
	struct stat status;
	size_t sections;

	elf_version(EV_CURRENT);
	/* Not mapped: a linker that truncates the file would then kill us. */
	file->elf = elf_begin(file->fd, ELF_C_READ, NULL);
	if (!file->elf || elf_kind(file->elf) != ELF_K_ELF)
		return fail(error, "%s is not an ELF file", file->path);
	if (!gelf_getehdr(file->elf, &file->header) || elf_getshdrnum(file->elf, &sections))
		return fail(error, "%s is a malformed ELF file: %s", file->path, elf_errmsg(-1));
	if (fstat(file->fd, &status) || file->header.e_shoff > (uint64_t)status.st_size ||
	    (file->header.e_shoff && !sections))
		return fail(error, "%s is a malformed ELF file: it is cut short", file->path);
	file->size = (uint64_t)status.st_size;
	return true;
}

struct elf_file *elf_file_adopt(int fd, const char *path, GError **error)
{
	g_autoptr(ElfFile) file = g_new0(struct elf_file, 1);

	file->path = g_strdup(path);
	file->fd = fd;
	file->expanded = g_ptr_array_new_with_free_func(g_free);
	return read_headers(file, error) ? g_steal_pointer(&file) : NULL;
}

struct elf_file *elf_file_open(const char *path, GError **error)
{
	int fd = file_open(NULL, path, error);

	return fd >= 0 ? elf_file_adopt(fd, path, error) : NULL;
}

void elf_file_free(struct elf_file *file)
{
	if (!file)
		return;
	elf_end(file->elf);
	g_ptr_array_unref(file->expanded);
	descriptor_close(file->fd);
	g_free(file->path);
	g_free(file);
}

Elf_Scn *elf_file_section(const struct elf_file *file, GElf_Word type, GElf_Shdr *header)
{
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, header) && header->sh_type == type)
			return section;
	return NULL;
}

const char *elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header)
{
	size_t names;

	return gelf_getshdr(section, header) && !elf_getshdrstrndx(elf, &names) ?
		       elf_strptr(elf, names, header->sh_name) :
		       NULL;
}

Elf_Scn *elf_file_next_section(const struct elf_file *file, Elf_Scn *section, const char *name)
{
	GElf_Shdr header;

	while ((section = elf_nextscn(file->elf, section)))
		if (!g_strcmp0(elf_section_name(file->elf, section, &header), name) &&
		    header.sh_type != SHT_NOBITS)
			break;
	return section;
}

bool elf_file_has_dwarf(const struct elf_file *file)
{
	return elf_file_next_section(file, NULL, ".debug_info") ||
	       elf_file_next_section(file, NULL, ".zdebug_info");
}

bool elf_file_segment(const struct elf_file *file, GElf_Word type, GElf_Phdr *segment)
{
	for (int i = 0; gelf_getphdr(file->elf, i, segment); i++)
		if (segment->p_type == type)
			return true;
	return false;
}

char *elf_format_id(const void *bytes, size_t size)
{
	GString *text = g_string_new(NULL);

	for (size_t i = 0; i < size; i++)
		g_string_append_printf(text, "%02x", ((const uint8_t *)bytes)[i]);
	return g_string_free(text, false);
}

char *elf_file_build_id(const struct elf_file *file)
{
	const void *id;
	ssize_t size = dwelf_elf_gnu_build_id(file->elf, &id);

	return size > 0 ? elf_format_id(id, (size_t)size) : NULL;
}

void elf_file_code_segment(const struct elf_file *file, GElf_Phdr *segment)
{
	GElf_Phdr next;

	for (int i = 0; gelf_getphdr(file->elf, i, &next); i++)
		if (next.p_type == PT_LOAD && next.p_flags & PF_X && next.p_filesz)
			*segment = next;
}

char *elf_file_code_hash(const struct elf_file *file)
{
	GElf_Phdr segment;
	uint64_t hash = 0;

	for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++) {
		size_t skip = segment.p_offset ? 0 : CODE_HASH_SKIP;
		Elf_Data *code;

		if (segment.p_type != PT_LOAD ||
		    (segment.p_flags & (PF_R | PF_X)) != (PF_R | PF_X) || segment.p_filesz <= skip)
			continue;
		code = elf_getdata_rawchunk(file->elf, (int64_t)(segment.p_offset + skip),
					    segment.p_filesz - skip, ELF_T_BYTE);
		if (!code)
			return NULL;
		hash = record_hash(hash, code->d_buf, code->d_size);
	}
	return elf_format_id(&hash, sizeof(hash));
}

GPtrArray *elf_file_dynamic_strings(const struct elf_file *file, GElf_Sxword tag)
{
	GPtrArray *strings = g_ptr_array_new();
	GElf_Shdr header;
	Elf_Scn *section = elf_file_section(file, SHT_DYNAMIC, &header);
	Elf_Data *data = section ? elf_getdata(section, NULL) : NULL;
	GElf_Dyn entry;

	for (int i = 0; data && gelf_getdyn(data, i, &entry) && entry.d_tag != DT_NULL; i++) {
		char *text = entry.d_tag == tag ?
				     elf_strptr(file->elf, header.sh_link, entry.d_un.d_val) :
				     NULL;

		if (text)
			g_ptr_array_add(strings, text);
	}
	return strings;
}

char *elf_file_module_name(const struct elf_file *file, const char *path)
{
	g_autoptr(GPtrArray) sonames = elf_file_dynamic_strings(file, DT_SONAME);
	g_autofree char *base = g_path_get_basename(path);

	if (sonames->len && *(char *)sonames->pdata[0])
		return g_strdup(sonames->pdata[0]);
	return g_strdup(g_str_has_prefix(base, "lt-") && base[3] ? base + 3 : base);
}

struct build elf_file_build(const struct elf_file *file)
{
	char *id = elf_file_build_id(file);

	return (struct build){ file->path, id ? id : elf_file_code_hash(file), !id, 0 };
}
