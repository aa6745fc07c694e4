/* SPDX-License-Identifier: MIT */
#include "arch/code-scan.h"

#include <glib.h>
#include <string.h>

#define STRETCH_BYTES 64

enum opcode_kind {
	OPCODE_OTHER,
	OPCODE_CALL,
	OPCODE_JUMP,
	OPCODE_SHORT,
	OPCODE_ESCAPE,
	OPCODE_LEA
};

static const uint8_t opcode_kinds[256] = {
	[0x0f] = OPCODE_ESCAPE,		[0x70 ... 0x7f] = OPCODE_SHORT, [0x8d] = OPCODE_LEA,
	[0xe0 ... 0xe3] = OPCODE_SHORT, [0xe8] = OPCODE_CALL,		[0xe9] = OPCODE_JUMP,
	[0xeb] = OPCODE_SHORT,
};

static uint64_t signed_field(const struct code *code, uint64_t offset)
{
	int32_t field;

	memcpy(&field, code->bytes + offset, sizeof(field));
	return (uint64_t)(int64_t)field;
}

/* `base` is what the four bytes count from, or 0 for their own end. */
static void report(struct code_scan *scan, const struct code *code, uint64_t offset, uint64_t base,
		   enum mention_kind kind)
{
	uint64_t field = code->address + offset;

	if (offset + sizeof(int32_t) <= code->size)
		scan->on_mention(scan, (struct mention){ field,
							 (base ? base : field + sizeof(int32_t)) +
								 signed_field(code, offset),
							 kind });
}

static void scan_opcode(struct code_scan *scan, const struct code *code, uint64_t offset)
{
	uint8_t next = code->bytes[offset + 1];
	uint64_t field = code->address + offset + 1;

	switch (opcode_kinds[code->bytes[offset]]) {
	case OPCODE_CALL:
		report(scan, code, offset + 1, 0, MENTION_CALL);
		break;
	case OPCODE_JUMP:
		report(scan, code, offset + 1, 0, MENTION_JUMP);
		break;
	case OPCODE_SHORT:
		scan->on_mention(scan, (struct mention){ field, field + 1 + (uint64_t)(int8_t)next,
							 MENTION_SHORT_JUMP });
		break;
	case OPCODE_ESCAPE:
		if ((next & 0xf0) == 0x80)
			report(scan, code, offset + 2, 0, MENTION_JUMP);
		break;
	default:
		if (!code->is_32_bit && (next & 0xc7) == 0x05) /* from %rip */
			report(scan, code, offset + 2, 0, MENTION_ADDRESS);
		else if (scan->offset_table && (next & 0xc0) == 0x80) /* from another register */
			report(scan, code, offset + 2, scan->offset_table, MENTION_ADDRESS);
	}
}

/* A bit for each byte that is worth a look. A branch for each would often be mispredicted. */
static uint64_t find_opcodes(const uint8_t *bytes, uint64_t count)
{
	uint64_t bits = 0;

	for (uint64_t i = count; i--;)
		bits = 2 * bits + (opcode_kinds[bytes[i]] != OPCODE_OTHER);
	return bits;
}

static void scan_absolute(struct code_scan *scan, const struct code *code, uint64_t offset)
{
	uint32_t value;

	if (offset + sizeof(value) > code->size)
		return;
	value = (uint32_t)signed_field(code, offset);
	if (value - scan->absolute_start < scan->absolute_size)
		scan->on_mention(
			scan, (struct mention){ code->address + offset, value, MENTION_ADDRESS });
}

void code_scan_run(struct code_scan *scan, const struct code *code)
{
	const bool is_absolute = scan->absolute_size;

	for (uint64_t start = 0; start + 1 < code->size; start += STRETCH_BYTES) {
		const uint64_t count = MIN(code->size - 1 - start, STRETCH_BYTES);
		uint64_t bits = is_absolute ? UINT64_MAX >> (STRETCH_BYTES - count) :
					      find_opcodes(code->bytes + start, count);

		for (; bits; bits &= bits - 1) {
			const uint64_t offset = start + (uint64_t)__builtin_ctzll(bits);

			if (is_absolute)
				scan_absolute(scan, code, offset + 1);
			if (opcode_kinds[code->bytes[offset]])
				scan_opcode(scan, code, offset);
		}
	}
}
