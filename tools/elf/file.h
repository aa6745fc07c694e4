/* SPDX-License-Identifier: MIT */
/* An open ELF file. */
#pragma once

#include <gelf.h>

#include "base/error.h"

#define GO_SECTION ".go.buildinfo" /* which only Go's linker makes, and stripping leaves */
#define EMBEDDED_SYMBOLS_SECTION ".gnu_debugdata"

struct elf_file {
	char *path;
	int fd;
	uint64_t size;
	Elf *elf;
	GElf_Ehdr header;
	GPtrArray *expanded; /* the contents of sections that we decompressed for libelf */
	const struct elf_file *host; /* the module that this one is embedded in, or NULL */
};

struct build {
	char *path; /* where it was when it ran */
	char *id;
	bool id_is_code_hash;
	uint64_t modified_ns; /* checked only with a code hash, and only if not 0 */
};

struct elf_file *elf_file_open(const char *path, GError **error);
/* Takes the descriptor, even if it fails. */
struct elf_file *elf_file_adopt(int fd, const char *path, GError **error);
void elf_file_free(struct elf_file *file);
typedef struct elf_file ElfFile;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_free)

/* These return NULL, or false, where the file has no such thing. */
Elf_Scn *elf_file_section(const struct elf_file *file, GElf_Word type, GElf_Shdr *header);
Elf_Scn *elf_file_next_section(const struct elf_file *file, Elf_Scn *after, const char *name);
const char *elf_section_name(Elf *elf, Elf_Scn *section, GElf_Shdr *header);
bool elf_file_has_dwarf(const struct elf_file *file);
bool elf_file_segment(const struct elf_file *file, GElf_Word type, GElf_Phdr *segment);

/* The last of those that hold code. Leaves *segment alone if there is none. */
void elf_file_code_segment(const struct elf_file *file, GElf_Phdr *segment);

/* In hexadecimal: the build ID, and the hash that the runtime uses for want of one. */
char *elf_file_build_id(const struct elf_file *file);
char *elf_file_code_hash(const struct elf_file *file);
char *elf_format_id(const void *bytes, size_t size);

/* The strings of its dynamic entries with this tag, such as DT_NEEDED. They are the file's. */
GPtrArray *elf_file_dynamic_strings(const struct elf_file *file, GElf_Sxword tag);

/* Its SONAME, or else the base name of the path without libtool's "lt-". */
char *elf_file_module_name(const struct elf_file *file, const char *path);

/* The ID is the caller's to free, and is NULL if the file is too damaged to have one. */
struct build elf_file_build(const struct elf_file *file);
