/* SPDX-License-Identifier: MIT */
/*
 * A stub that only marks is, where the flags are dead:
 *
 *     slow:   step over the red zone; push the site; call the routine; jump to body
 *     entry:  cmpb $0, mark; je slow
 *     body:   the displaced instructions; jump back
 *
 * The mark is only read once it is set, so threads do not fight over it. The body
 * keeps every instruction at its own offset, so an address in it is easily turned
 * into the function's and back. A short branch out of it goes by way of an island.
 */
#include "arch/stub.h"

#include <string.h>

#include "base/extent.h"

#define MIN_EDGE_CELLS 32768u
#define MAX_EDGE_CELLS (1u << 24)
#define EDGE_CELLS_PER_SITE 4
#define MAX_ISLANDS 48

#define MODRM_OPERATION 0x38
#define MODRM_JUMP 0x20

/* As stub-routines.S lays them out. */
struct routines {
	uint32_t size, count_entry;
	uint8_t code[];
};

struct routine_field {
	uint32_t end, part;
};

#ifdef __x86_64__
extern const struct routines stub_routines_64, stub_routines_32;
extern const struct routine_field stub_routines_64_fields[], stub_routines_32_fields[];
#else
static const struct routines stub_routines_64, stub_routines_32;
static const struct routine_field stub_routines_64_fields[1], stub_routines_32_fields[1];
#endif

#define PUT(writer, text) \
	g_byte_array_append((writer)->code, (const uint8_t *)(text), sizeof(text) - 1)

/* The same instruction on the whole of a register, in either mode. */
#define PUT_WIDE(writer, text) ((writer)->is_32_bit ? PUT(writer, text) : PUT(writer, "\x48" text))

static uint32_t here(const struct stub_writer *writer)
{
	return writer->code->len;
}

static void set_field(struct stub_writer *writer, uint32_t at, uint64_t value)
{
	memcpy(writer->code->data + at, &(uint32_t){ (uint32_t)value }, sizeof(uint32_t));
}

/* Returns where it is. */
static uint32_t put_field(struct stub_writer *writer, uint64_t value)
{
	PUT(writer, "\0\0\0\0");
	set_field(writer, here(writer) - sizeof(uint32_t), value);
	return here(writer) - sizeof(uint32_t);
}

static void relocate(struct stub_writer *writer, uint32_t at, enum plan_relocation kind)
{
	g_array_append_vals(writer->relocations, &(uint32_t){ PLAN_RELOCATION(at, kind) }, 1);
}

/* `end` is that of the field's instruction. */
static void lead_to_module(struct stub_writer *writer, uint32_t at, uint32_t end, uint64_t target)
{
	set_field(writer, at, target - end);
	relocate(writer, at, RELATIVE_TO_MODULE);
	writer->low = MIN(writer->low, target);
	writer->high = MAX(writer->high, target);
}

static void lead_to_region(struct stub_writer *writer, uint32_t at, uint32_t end, uint32_t offset)
{
	set_field(writer, at,
		  writer->is_32_bit ? offset : offset - (PLAN_PAGE + writer->data.bytes + end));
	if (writer->is_32_bit)
		relocate(writer, at, ABSOLUTE_IN_REGION);
}

static void put_jump(struct stub_writer *writer, uint64_t target)
{
	uint32_t at;

	PUT(writer, "\xe9");
	at = put_field(writer, 0);
	lead_to_module(writer, at, here(writer), target);
}

static struct stub_data lay_out_data(uint32_t sites, bool counts_calls)
{
	struct stub_data data = { .edge_cells = counts_calls ? MIN_EDGE_CELLS : 0 };
	uint32_t *offsets = data.offsets;

	while (counts_calls && data.edge_cells < MIN(sites * EDGE_CELLS_PER_SITE, MAX_EDGE_CELLS))
		data.edge_cells *= 2;
	data.edge_cells += counts_calls ? EDGE_PROBES : 0;
	offsets[PART_TICKETS] = (uint32_t)round_up(sites, 64);
	offsets[PART_CALLERS] = offsets[PART_TICKETS] * (1 + sizeof(uint32_t));
	offsets[PART_EDGES] = offsets[PART_CALLERS] + sites * sizeof(struct stub_cell);
	data.bytes = (uint32_t)round_up(
		offsets[PART_EDGES] + data.edge_cells * sizeof(struct stub_cell), PLAN_PAGE);
	return data;
}

static void put_routines(struct stub_writer *writer, const struct routines *routines,
			 const struct routine_field *field)
{
	const struct stub_data *data = &writer->data;

	g_byte_array_append(writer->code, routines->code, routines->size);
	writer->count_routine = routines->count_entry;
	for (; field->end; field++) {
		uint32_t at = field->end - sizeof(uint32_t);

		if (field->part == PART_EDGE_MASK)
			set_field(writer, at,
				  (data->edge_cells - EDGE_PROBES - 1) * sizeof(struct stub_cell));
		else
			lead_to_region(writer, at, field->end,
				       field->part == PART_RUN_PAGE ?
					       offsetof(struct run_page, ticket) :
					       PLAN_PAGE + data->offsets[field->part]);
	}
}

void stub_writer_init(struct stub_writer *writer, bool is_32_bit, uint32_t sites, bool counts_calls)
{
	*writer = (struct stub_writer){ .data = lay_out_data(sites, counts_calls),
					.is_32_bit = is_32_bit,
					.code = g_byte_array_new(),
					.relocations = g_array_new(false, false, sizeof(uint32_t)),
					.low = UINT64_MAX };
	put_routines(writer, is_32_bit ? &stub_routines_32 : &stub_routines_64,
		     is_32_bit ? stub_routines_32_fields : stub_routines_64_fields);
}

void stub_writer_clear(struct stub_writer *writer)
{
	g_byte_array_unref(writer->code);
	g_array_unref(writer->relocations);
}

static void put_step_down(struct stub_writer *writer)
{
	PUT_WIDE(writer, "\x8d\x64\x24\x80"); /* lea -128(%rsp), %rsp */
}

static void put_routine_call(struct stub_writer *writer, const struct stub *stub, uint32_t routine)
{
	PUT(writer, "\x68"); /* push */
	put_field(writer,
		  stub->site | (uint32_t)!stub->has_return_address << SITE_HAS_NO_CALLER_BIT);
	PUT(writer, "\xe8");
	put_field(writer, routine - (here(writer) + sizeof(uint32_t)));
}

/* Returns where its distance is. */
static uint32_t put_short(struct stub_writer *writer, uint8_t opcode, uint32_t target)
{
	g_byte_array_append(writer->code,
			    (uint8_t[]){ opcode, (uint8_t)(target - here(writer) - 2) }, 2);
	return here(writer) - 1;
}

static void land_short(struct stub_writer *writer, uint32_t at)
{
	writer->code->data[at] = (uint8_t)(here(writer) - at - 1);
}

/* Returns the entry. Where the flags may be live, jrcxz tests the mark without them. */
static uint32_t put_marking(struct stub_writer *writer, const struct stub *stub)
{
	const uint32_t slow = here(writer), mark = PLAN_PAGE + stub->site;
	const bool may_compare = stub->displacement.flags_are_dead;
	uint32_t to_body, entry, field;

	if (may_compare)
		put_step_down(writer);
	else
		PUT(writer, "\x59"); /* pop %rcx */
	put_routine_call(writer, stub, 0);
	to_body = put_short(writer, 0xeb, 0);
	entry = here(writer);
	if (may_compare) {
		PUT(writer, "\x80\x3d"); /* cmpb $0, */
		field = put_field(writer, 0);
		PUT(writer, "\0");
		lead_to_region(writer, field, here(writer), mark);
		put_short(writer, 0x74, slow);
	} else {
		put_step_down(writer);
		PUT(writer, "\x51\x0f\xb6\x0d"); /* push %rcx; movzbl, into %ecx */
		field = put_field(writer, 0);
		lead_to_region(writer, field, here(writer), mark);
		put_short(writer, 0xe3, slow);
		PUT(writer, "\x59");
		PUT_WIDE(writer, "\x8d\xa4\x24\x80\0\0\0"); /* lea 128(%rsp), %rsp */
	}
	land_short(writer, to_body);
	return entry;
}

static uint32_t put_counting(struct stub_writer *writer, const struct stub *stub)
{
	uint32_t entry = here(writer);

	put_step_down(writer);
	put_routine_call(writer, stub, writer->count_routine);
	return entry;
}

/* Returns where it begins. */
static uint32_t put_copy(struct stub_writer *writer, const struct instruction *instruction,
			 bool leads_out)
{
	uint32_t start = here(writer);

	g_byte_array_append(writer->code, instruction->bytes, instruction->length);
	if (leads_out && instruction->relative_bytes == sizeof(uint32_t))
		lead_to_module(writer, start + instruction->relative_at, here(writer),
			       instruction->target);
	return start;
}

/*
 * The callee must return to the function itself, for the unwinder's sake. Pushing that
 * address would do, but the processor would then mispredict every return up the stack.
 */
static void put_call(struct stub_writer *writer, const struct instruction *call)
{
	uint8_t *modrm;
	uint32_t at;

	PUT(writer, "\xe8\x01\0\0\0\xcc");
	if (writer->is_32_bit) {
		PUT(writer, "\xc7\x04\x24"); /* movl, to (%esp) */
		relocate(writer, put_field(writer, instruction_end(call)), ABSOLUTE_IN_MODULE);
	} else {
		PUT(writer, "\x50\x48\x8d\x05"); /* push %rax; lea, into %rax */
		at = put_field(writer, 0);
		lead_to_module(writer, at, here(writer), instruction_end(call));
		PUT(writer, "\x48\x89\x44\x24\x08\x58"); /* mov %rax, 8(%rsp); pop %rax */
	}
	if (call->is_direct) {
		put_jump(writer, call->target);
		return;
	}
	at = put_copy(writer, call, true);
	modrm = writer->code->data + at + call->modrm_at;
	*modrm = (uint8_t)((*modrm & ~MODRM_OPERATION) | MODRM_JUMP);
}

struct island {
	uint32_t branch; /* where the distance to it is */
	uint64_t target;
};

static bool put_body(struct stub_writer *writer, const struct code *code,
		     const struct displacement *moved)
{
	struct instruction instruction = { .address = moved->start };
	struct island islands[MAX_ISLANDS];
	size_t count = 0;

	while (instruction_end(&instruction) < moved->end &&
	       instruction_decode(code, instruction_end(&instruction), &instruction)) {
		bool stays = instruction.is_direct &&
			     instruction.target - moved->start < moved->end - moved->start;

		if (instruction.flow == FLOW_CALL)
			put_call(writer, &instruction);
		else
			put_copy(writer, &instruction, !stays);
		if (instruction.relative_bytes == 1 && !stays)
			islands[count++] = (struct island){ here(writer) - 1, instruction.target };
	}
	if (instruction_goes_on(&instruction) && !moved->has_call)
		put_jump(writer, moved->end);
	for (size_t i = 0; i < count; i++) {
		if (here(writer) - islands[i].branch - 1 > INT8_MAX)
			return false;
		land_short(writer, islands[i].branch);
		put_jump(writer, islands[i].target);
	}
	return true;
}

bool stub_write(struct stub_writer *writer, const struct code *code, const struct stub *stub,
		struct plan_site *site)
{
	const struct displacement *moved = &stub->displacement;
	const guint code_before = writer->code->len, relocations_before = writer->relocations->len;

	site->length = (uint8_t)MAX(moved->end - moved->start, moved->room);
	site->checksum = plan_checksum(code->bytes + (moved->start - code->address), site->length);
	site->fakes_call = moved->has_call;
	site->stub = (stub->counts_calls ? put_counting : put_marking)(writer, stub);
	site->body = here(writer);
	writer->low = MIN(writer->low, moved->start);
	writer->high = MAX(writer->high, moved->start + site->length);
	if (put_body(writer, code, moved))
		return true;
	g_byte_array_set_size(writer->code, code_before);
	g_array_set_size(writer->relocations, relocations_before);
	return false;
}

void stub_writer_redirect(struct stub_writer *writer, guint relocations, GHashTable *stubs)
{
	uint32_t *all = (uint32_t *)writer->relocations->data;
	guint kept = 0;

	for (guint i = 0; i < writer->relocations->len; i++) {
		const uint32_t at = all[i] >> 2, end = at + sizeof(uint32_t);
		const uint8_t opcode = writer->code->data[at - 1];
		uint32_t field;
		void *stub;

		memcpy(&field, writer->code->data + at, sizeof(field));
		if (i < relocations && (all[i] & 3) == RELATIVE_TO_MODULE &&
		    (opcode == JUMP_OPCODE || (opcode & 0xf0) == 0x80) &&
		    g_hash_table_lookup_extended(stubs, GUINT_TO_POINTER(field + end), NULL, &stub))
			set_field(writer, at, GPOINTER_TO_UINT(stub) - end);
		else
			all[kept++] = all[i];
	}
	g_array_set_size(writer->relocations, kept);
}
