/* SPDX-License-Identifier: MIT */
#include "elf/program.h"

#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "elf/symbols.h"
#include "record-format.h"

bool program_is_privileged(const char *path)
{
	struct stat status;

	if (stat(path, &status))
		return false;
	return ((status.st_mode & S_ISUID) && status.st_uid != getuid()) ||
	       ((status.st_mode & S_ISGID) && status.st_gid != getgid()) ||
	       (getuid() && getxattr(path, "security.capability", NULL, 0) > 0);
}

static bool names_glibc_loader(const struct elf_file *file, const GElf_Phdr *interpreter)
{
	const Elf_Data *path = elf_getdata_rawchunk(file->elf, (int64_t)interpreter->p_offset,
						    interpreter->p_filesz, ELF_T_BYTE);

	return path && g_strstr_len(path->d_buf, (gssize)path->d_size, "ld-linux");
}

struct program program_inspect(const char *path)
{
	static const char *const hooks[] = RECORD_ENTRY_HOOKS;
	struct program program = { .is_privileged = program_is_privileged(path) };
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	g_autoptr(SymbolTable) imports = NULL;
	GElf_Phdr interpreter;
	GElf_Shdr symbols;

	if (!file)
		return program;
	imports = symbol_table_read(file, SHT_DYNSYM);
	program.is_elf = true;
	program.is_static = !elf_file_segment(file, PT_INTERP, &interpreter);
	program.has_glibc_loader = !program.is_static && names_glibc_loader(file, &interpreter);
	program.has_symbols = elf_file_section(file, SHT_SYMTAB, &symbols);
	program.is_foreign = (gelf_getclass(file->elf) == ELFCLASS64) != (sizeof(void *) == 8);
	for (size_t i = 0; i < G_N_ELEMENTS(hooks); i++)
		program.is_instrumented |= symbol_table_imports(imports, hooks[i]);
	return program;
}

bool program_check_plugin(const char *path, GError **error)
{
	g_autoptr(ElfFile) file = elf_file_open(path, error);

	return file &&
	       (file->header.e_type == ET_DYN || fail(error, "%s is not a shared library", path));
}
