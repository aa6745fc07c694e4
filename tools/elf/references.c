/* SPDX-License-Identifier: MIT */
/*
 * Finds what refers to each function, without a disassembler: four bytes that
 * give the exact start of a function, after the right opcode, seldom do so by
 * chance, and a false reference only makes the order a little longer.
 */
#include <string.h>

#include "base/bitset.h"
#include "elf/release.h"

#define MAX_FILTER_BITS (UINT64_C(1) << 28)

struct scan {
	struct release *release;
	uint64_t low, span;
	uint64_t *starts; /* a filter: a bit for each start's offset from low, modulo the most */
	bool absolute; /* code may hold whole addresses */
};

static uint32_t function_starting_at(const struct scan *scan, uint64_t address)
{
	uint32_t index;

	if (address - scan->low >= scan->span ||
	    !bitset_has(scan->starts, (address - scan->low) % MAX_FILTER_BITS))
		return NONE;
	index = release_function_at(scan->release, address);
	return index != NONE && release_function(scan->release, index)->address == address ? index :
											     NONE;
}

static void note_address(const struct scan *scan, uint64_t address)
{
	uint32_t index = function_starting_at(scan, address);

	if (index != NONE)
		release_function(scan->release, index)->escapes = true;
}

static void note_call(const struct scan *scan, struct release_function *from, uint64_t site,
		      uint64_t target)
{
	struct release *release = scan->release;
	struct direct_call call = { function_starting_at(scan, target), NULL };

	if (call.target == NONE || target == from->address)
		return;
	call.scope = debug_info_scope_at(release->debug_info, site);
	g_array_append_val(release->calls, call);
	from->call_count++;
}

static void scan_function(const struct scan *scan, struct release_function *function,
			  const uint8_t *code)
{
	function->first_call = scan->release->calls->len;
	function->call_count = 0;
	for (uint64_t i = 1; i + 4 <= function->size; i++) {
		uint8_t before = code[i - 1];
		uint64_t target;
		int32_t field;

		memcpy(&field, code + i, sizeof(field));
		target = function->address + i + 4 + (uint64_t)(int64_t)field;
		if (before == 0xe8 || before == 0xe9 || /* call, jmp */
		    (i > 1 && code[i - 2] == 0x0f && (before & 0xf0) == 0x80)) /* jcc */
			note_call(scan, function, function->address + i - 1, target);
		else if ((before & 0xc7) == 0x05) /* an operand relative to %rip */
			note_address(scan, target);
		if (scan->absolute)
			note_address(scan, (uint32_t)field);
	}
	/* Within one section, a tail call can be a short jump. */
	if (function->size >= 2 && code[function->size - 2] == 0xeb)
		note_call(scan, function, function->address + function->size - 2,
			  function->address + function->size +
				  (uint64_t)(int64_t)(int8_t)code[function->size - 1]);
}

static void scan_code(const struct scan *scan, uint64_t address, const Elf_Data *data)
{
	for (guint i = 0; i < scan->release->functions->len; i++) {
		struct release_function *function = release_function(scan->release, i);
		uint64_t offset = function->address - address;

		if (offset < data->d_size && function->size <= data->d_size - offset)
			scan_function(scan, function, (const uint8_t *)data->d_buf + offset);
	}
}

/* This covers the dynamic symbols and the relocations too: their addresses are aligned words. */
static void scan_data(const struct scan *scan, uint64_t address, const Elf_Data *data)
{
	for (size_t i = -address % 8; i + 8 <= data->d_size; i += 8) {
		uint64_t word;

		memcpy(&word, (const uint8_t *)data->d_buf + i, sizeof(word));
		note_address(scan, word);
	}
}

static void scan_sections(const struct scan *scan, const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const Elf_Data *data;

		if (!gelf_getshdr(section, &header) || !(header.sh_flags & SHF_ALLOC))
			continue;
		data = elf_rawdata(section, NULL);
		if (data && data->d_buf)
			(header.sh_flags & SHF_EXECINSTR ? scan_code :
							   scan_data)(scan, header.sh_addr, data);
	}
}

void release_find_references(struct release *release, const struct elf_file *file)
{
	guint count = release->functions->len;
	uint64_t low = release_function(release, 0)->address;
	uint64_t span = release_function(release, count - 1)->address - low + 1;
	g_autofree uint64_t *starts = bitset_new(MIN(span, MAX_FILTER_BITS));
	bool readable =
		file->header.e_machine == EM_X86_64 && file->header.e_ident[EI_CLASS] == ELFCLASS64;

	for (guint i = 0; i < count; i++) {
		struct release_function *function = release_function(release, i);

		bitset_add(starts, (function->address - low) % MAX_FILTER_BITS);
		function->escapes = !readable;
	}
	if (readable)
		scan_sections(&(struct scan){ release, low, span, starts,
					      file->header.e_type == ET_EXEC },
			      file);
}
