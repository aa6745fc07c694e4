/* SPDX-License-Identifier: MIT */
/*
 * Finds what refers to each function, without a disassembler: four bytes that
 * give the exact start of a function, after the right opcode, seldom do so by
 * chance, and a false reference only makes the order a little longer.
 */
#include <string.h>
#include <unistd.h>

#include "elf/release.h"
#include "elf/tables.h"

#define PIECE_BYTES (256u << 10)
#define STUB_BYTES                                                                    \
	11 /* of a PLT entry, up to the end of its jump: endbr64; bnd jmp *slot(%rip) \
	    */

typedef uint8_t chunk __attribute__((vector_size(16)));

struct scan {
	struct release *release;
	uint64_t low, span; /* of the functions */
	uint64_t end; /* of those and of the tables */
	unsigned int block_shift;
	uint32_t *first_in_block; /* the first function at or after each block's start */
	bool absolute; /* code may hold whole addresses */
	GArray *slots, *tables;
	struct table got;
	GHashTable *stubs; /* by address in the PLT: the number, plus 1, of its function */
	uint32_t own_table; /* of the addresses that the current function takes, or NONE */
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

static void add_reference(const struct scan *scan, uint32_t from, uint32_t to)
{
	struct reference reference = { from, to };

	if (to != NONE && to != from)
		g_array_append_val(scan->release->references, reference);
}

static uint32_t table_holding(const struct scan *scan, uint64_t address)
{
	uint32_t table =
		scan->tables->len &&
				address >= g_array_index(scan->tables, struct table, 0).address ?
			tables_find(scan->tables, address) :
			NONE;

	return table == NONE ? NONE : scan->release->functions->len + table;
}

static bool is_in_got(const struct scan *scan, uint64_t address)
{
	return address - scan->got.address < scan->got.size;
}

static uint32_t function_in_slot(const struct scan *scan, uint64_t address)
{
	return function_starting_at(scan, slots_value_at(scan->slots, address));
}

static void note_address(struct scan *scan, uint32_t from, uint64_t address)
{
	struct release *release = scan->release;
	uint32_t index = function_starting_at(scan, address);

	if (index == NONE) {
		add_reference(scan, from,
			      is_in_got(scan, address) ? function_in_slot(scan, address) :
							 table_holding(scan, address));
		return;
	}
	release_function(release, index)->escapes = true;
	if (scan->own_table == NONE) {
		scan->own_table = release->functions->len + release->table_count++;
		add_reference(scan, from, scan->own_table);
	}
	add_reference(scan, scan->own_table, index);
}

static void note_call(const struct scan *scan, uint32_t from, uint64_t site, uint64_t target)
{
	struct release *release = scan->release;
	struct direct_call call = { function_starting_at(scan, target), NULL };

	if (call.target == NONE && g_hash_table_size(scan->stubs))
		add_reference(scan, from,
			      GPOINTER_TO_UINT(
				      g_hash_table_lookup(scan->stubs, GSIZE_TO_POINTER(target))) -
				      1);
	if (call.target == NONE || call.target == from)
		return;
	call.scope = debug_info_scope_at(release->debug_info, site);
	g_array_append_val(release->calls, call);
	release_function(release, from)->call_count++;
}

static uint32_t field_at(const uint8_t *code)
{
	uint32_t field;

	memcpy(&field, code, sizeof(field));
	return field;
}

/* Where a field leads that ends its instruction. */
static uint64_t target_of(uint64_t address, const uint8_t *field)
{
	return address + sizeof(int32_t) + (uint64_t)(int64_t)(int32_t)field_at(field);
}

/* The bytes, of 16, that a relative address may follow, or that begin a long conditional jump. */
static chunk find_opcodes(const uint8_t *code)
{
	chunk bytes, next;

	memcpy(&bytes, code, sizeof(bytes));
	memcpy(&next, code + 1, sizeof(next));
	return (chunk)(((bytes & 0xfe) == 0xe8) | ((bytes & 0xc7) == 0x05) |
		       ((bytes == 0x0f) & ((next & 0xf0) == 0x80))) &
	       1;
}

static void scan_opcode(struct scan *scan, uint32_t index, const uint8_t *code, uint64_t at)
{
	const struct release_function *function = release_function(scan->release, index);
	uint64_t field = at + (code[at] == 0x0f ? 2 : 1), target;

	if (field + sizeof(int32_t) > function->size)
		return;
	target = target_of(function->address + field, code + field);
	if ((code[at] & 0xc7) == 0x05) /* an operand relative to %rip */
		note_address(scan, index, target);
	else
		note_call(scan, index, function->address + field - 1, target);
}

/* It reads up to a chunk past the function's end. */
static void scan_function(struct scan *scan, uint32_t index, const uint8_t *code)
{
	struct release_function *function = release_function(scan->release, index);
	uint64_t size = function->size;

	function->first_call = scan->release->calls->len;
	function->call_count = 0;
	scan->own_table = NONE;
	for (uint64_t start = 0; start < size; start += sizeof(chunk)) {
		chunk found = find_opcodes(code + start);
		uint64_t halves[2];

		memcpy(halves, &found, sizeof(halves));
		for (uint64_t half = 0; half < 2; half++)
			for (uint64_t bits = GUINT64_FROM_LE(halves[half]); bits; bits &= bits - 1)
				scan_opcode(scan, index, code,
					    start + 8 * half + (uint64_t)__builtin_ctzll(bits) / 8);
	}
	for (uint64_t i = 1; scan->absolute && i + sizeof(int32_t) <= size; i++)
		if (field_at(code + i) >= scan->low && field_at(code + i) < scan->end)
			note_address(scan, index, field_at(code + i));
	/* Within one section, a tail call can be a short jump. */
	if (size >= 2 && code[size - 2] == 0xeb)
		note_call(scan, index, function->address + size - 2,
			  function->address + size + (uint64_t)(int64_t)(int8_t)code[size - 1]);
}

/* Through one small buffer, since fresh memory for all of the code costs more than the scan. */
static void scan_code(struct scan *scan, int fd, const GElf_Shdr *section)
{
	g_autoptr(GArray) piece = g_array_new(false, true, 1);
	uint64_t start = 0, length = 0;

	for (guint i = 0; i < scan->release->functions->len; i++) {
		const struct release_function *function = release_function(scan->release, i);
		uint64_t offset = function->address - section->sh_addr;

		if (offset >= section->sh_size || function->size > section->sh_size - offset)
			continue;
		if (offset + function->size > start + length) {
			size_t wanted = MAX(PIECE_BYTES, function->size);
			ssize_t got;

			start = offset;
			g_array_set_size(piece, (guint)(wanted + sizeof(chunk)));
			got = pread(fd, piece->data, wanted, (off_t)(section->sh_offset + start));
			length = (uint64_t)MAX(got, 0);
		}
		if (offset + function->size <= start + length)
			scan_function(scan, i, (uint8_t *)piece->data + offset - start);
	}
}

/* A library calls the functions that it exports through its PLT. */
static void scan_stubs(const struct scan *scan, uint64_t address, const Elf_Data *data)
{
	for (size_t i = 0; data && data->d_buf && i + STUB_BYTES <= data->d_size; i += 8) {
		const uint8_t *code = data->d_buf;
		const uint8_t *jump = memmem(code + i, STUB_BYTES - sizeof(int32_t), "\xff\x25", 2);
		uint32_t index =
			jump ? function_in_slot(
				       scan,
				       target_of(address + (uint64_t)(jump + 2 - code), jump + 2)) :
			       NONE;

		if (index != NONE)
			g_hash_table_insert(scan->stubs, GSIZE_TO_POINTER(address + i),
					    GUINT_TO_POINTER(index + 1));
	}
}

static void note_escape(const struct scan *scan, uint64_t address)
{
	uint32_t index = function_starting_at(scan, address);

	if (index != NONE)
		release_function(scan->release, index)->escapes = true;
}

static void scan_exports(const struct scan *scan, Elf_Data *symbols)
{
	GElf_Sym symbol;

	for (int i = 0; symbols && gelf_getsym(symbols, i, &symbol); i++)
		note_escape(scan, symbol.st_value);
}

static void scan_linkage(struct scan *scan, const struct elf_file *file)
{
	GElf_Shdr header;

	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
		const char *name = elf_section_name(file->elf, section, &header);

		if (!name)
			continue;
		if (header.sh_type == SHT_DYNSYM)
			scan_exports(scan, elf_getdata(section, NULL));
		else if (g_str_has_prefix(name, ".plt"))
			scan_stubs(scan, header.sh_addr, elf_rawdata(section, NULL));
		else if (!strcmp(name, ".got"))
			scan->got = (struct table){ header.sh_addr, header.sh_size };
	}
}

static void scan_slots(struct scan *scan)
{
	struct release *release = scan->release;

	scan->end = scan->low + scan->span;
	for (guint i = 0; i < scan->slots->len; i++) {
		struct slot slot = g_array_index(scan->slots, struct slot, i);
		uint32_t index = function_starting_at(scan, slot.value);

		note_escape(scan, slot.value);
		if (index == NONE || is_in_got(scan, slot.address))
			continue;
		tables_add_slot(scan->tables, release->symbols, slot.address);
		add_reference(scan, release->functions->len + scan->tables->len - 1, index);
		scan->end = MAX(scan->end, slot.address + 1);
	}
	release->table_count = scan->tables->len;
	for (guint i = 0; i < scan->slots->len; i++) {
		struct slot slot = g_array_index(scan->slots, struct slot, i);
		uint32_t to = table_holding(scan, slot.value);
		uint32_t from = to == NONE ? NONE : table_holding(scan, slot.address);

		if (from != NONE)
			add_reference(scan, from, to);
	}
}

static void scan_sections(struct scan *scan, const struct elf_file *file)
{
	GElf_Shdr header;

	scan_linkage(scan, file);
	scan_slots(scan);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));)
		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
		    (header.sh_flags & SHF_EXECINSTR))
			scan_code(scan, file->fd, &header);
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
	scan.slots = slots_read(file, scan.low);
	scan.tables = g_array_new(false, false, sizeof(struct table));
	scan.stubs = g_hash_table_new(NULL, NULL);
	scan_sections(&scan, file);
	g_hash_table_unref(scan.stubs);
	g_array_unref(scan.tables);
	g_array_unref(scan.slots);
	g_free(scan.first_in_block);
}
