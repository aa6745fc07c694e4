/* SPDX-License-Identifier: MIT */
#include "arch/code-scan.h"

#include <string.h>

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

void code_scan_run(struct code_scan *scan, const struct code *code)
{
	const uint64_t absolute_start = scan->absolute_start, absolute_size = scan->absolute_size;
	const uint8_t *bytes = code->bytes;

	for (uint64_t offset = 0, size = code->size; offset + 1 < size; offset++) {
		if (absolute_size && offset + 1 + sizeof(uint32_t) <= size &&
		    (uint32_t)signed_field(code, offset + 1) - absolute_start < absolute_size)
			scan->on_mention(scan,
					 (struct mention){ code->address + offset + 1,
							   (uint32_t)signed_field(code, offset + 1),
							   MENTION_ADDRESS });
		if (opcode_kinds[bytes[offset]])
			scan_opcode(scan, code, offset);
	}
}
