/* SPDX-License-Identifier: MIT */
/*
 * Finds what refers to each function, without a disassembler: four bytes that
 * give the exact start of a function, after the right opcode, seldom do so by
 * chance, and a false reference only makes the order a little longer.
 */
#include <string.h>
#include <unistd.h>

#include "elf/release.h"

#define PIECE_BYTES (256u << 10)

struct scan {
	struct release *release;
	uint64_t low, span;
	unsigned int block_shift;
	uint32_t *first_in_block; /* the first function at or after each block's start */
	bool absolute; /* code may hold whole addresses */
};

static uint32_t function_starting_at(const struct scan *scan, uint64_t address)
{
	const uint64_t *addresses = (const uint64_t *)scan->release->addresses->data;
	uint32_t index;

	if (address - scan->low >= scan->span)
		return NONE;
	index = scan->first_in_block[(address - scan->low) >> scan->block_shift];
	if (addresses[index] >= address)
		return addresses[index] == address ? index : NONE;
	if (addresses[index + 1] >= address)
		return addresses[index + 1] == address ? index + 1 : NONE;
	index = release_function_at(scan->release, address);
	return index != NONE && addresses[index] == address ? index : NONE;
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

/* Through one small buffer, since fresh memory for all of the code costs more than the scan. */
static void scan_code(const struct scan *scan, int fd, const GElf_Shdr *section)
{
	g_autoptr(GByteArray) piece = g_byte_array_new();
	uint64_t start = 0;

	for (guint i = 0; i < scan->release->functions->len; i++) {
		struct release_function *function = release_function(scan->release, i);
		uint64_t offset = function->address - section->sh_addr;
		ssize_t length;

		if (offset >= section->sh_size || function->size > section->sh_size - offset)
			continue;
		if (offset + function->size > start + piece->len) {
			start = offset;
			g_byte_array_set_size(piece, (guint)MAX(PIECE_BYTES, function->size));
			length = pread(fd, piece->data, piece->len,
				       (off_t)(section->sh_offset + start));
			g_byte_array_set_size(piece, (guint)MAX(length, 0));
		}
		if (offset + function->size <= start + piece->len)
			scan_function(scan, function, piece->data + offset - start);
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
		if (header.sh_flags & SHF_EXECINSTR)
			scan_code(scan, file->fd, &header);
		else if ((data = elf_rawdata(section, NULL)) && data->d_buf)
			scan_data(scan, header.sh_addr, data);
	}
}

/* About four blocks to a function, so that most hold at most one. */
static void index_functions(struct scan *scan)
{
	const uint64_t *addresses = (const uint64_t *)scan->release->addresses->data;
	uint64_t count = scan->release->addresses->len, last_block;

	scan->low = addresses[0];
	scan->span = addresses[count - 1] - scan->low + 1;
	while ((last_block = (scan->span - 1) >> scan->block_shift) > 4 * count)
		scan->block_shift++;
	scan->first_in_block = g_new(uint32_t, last_block + 1);
	for (uint64_t block = 0, index = 0; block <= last_block; block++) {
		while ((addresses[index] - scan->low) >> scan->block_shift < block)
			index++;
		scan->first_in_block[block] = (uint32_t)index;
	}
}

void release_find_references(struct release *release, const struct elf_file *file)
{
	struct scan scan = { .release = release, .absolute = file->header.e_type == ET_EXEC };
	bool readable =
		file->header.e_machine == EM_X86_64 && file->header.e_ident[EI_CLASS] == ELFCLASS64;

	for (guint i = 0; i < release->functions->len; i++)
		release_function(release, i)->escapes = !readable;
	if (!readable)
		return;
	index_functions(&scan);
	scan_sections(&scan, file);
	g_free(scan.first_in_block);
}
