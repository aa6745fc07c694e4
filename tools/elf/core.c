/* SPDX-License-Identifier: MIT */
#include "elf/core.h"

#include <string.h>

#include "elf/file.h"

/* Of pr_pid in struct elf_prstatus, after four 32-bit words and two sets of signals. */
#define THREAD_OFFSET(word_bytes) (16 + 2 * (word_bytes))

/* Each thread has a status note, and the kernel writes first that of the one which dumps. */
pid_t core_crashed_thread(const char *path, pid_t process)
{
	g_autoptr(ElfFile) file = elf_file_open(path, NULL);
	size_t name, content, offset;
	pid_t first = 0, thread;
	GElf_Phdr segment;
	Elf_Data *notes;
	GElf_Nhdr note;

	if (!file || file->header.e_type != ET_CORE || !elf_file_segment(file, PT_NOTE, &segment))
		return 0;
	offset = THREAD_OFFSET(gelf_fsize(file->elf, ELF_T_ADDR, 1, EV_CURRENT));
	notes = elf_getdata_rawchunk(file->elf, (int64_t)segment.p_offset, segment.p_filesz,
				     ELF_T_NHDR);
	for (size_t at = 0; notes && (at = gelf_getnote(notes, at, &note, &name, &content));) {
		if (note.n_type != NT_PRSTATUS || note.n_descsz < offset + sizeof(thread))
			continue;
		memcpy(&thread, (char *)notes->d_buf + content + offset, sizeof(thread));
		first = first ? first : thread;
		if (thread == process)
			return first;
	}
	return 0;
}
