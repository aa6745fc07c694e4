/* SPDX-License-Identifier: MIT */
#include "arch/instruction.h"

#include <Zydis/Zydis.h>
#include <string.h>

#define REMEMBERED 64

enum { MOD_REGISTER = 3, STACK_POINTER = 4, GO_TASK = 14 };

static enum flow flow_of(const ZydisDecodedInstruction *decoded)
{
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_JMP:
		return FLOW_JUMP;
	case ZYDIS_MNEMONIC_CALL:
		return FLOW_CALL;
	case ZYDIS_MNEMONIC_RET:
	case ZYDIS_MNEMONIC_HLT:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
		return FLOW_END;
	default:
		return decoded->raw.imm[0].is_relative ? FLOW_BRANCH : FLOW_ON;
	}
}

static bool has_memory_operand(const ZydisDecodedInstruction *decoded)
{
	return decoded->attributes & ZYDIS_ATTRIB_HAS_MODRM &&
	       decoded->raw.modrm.mod != MOD_REGISTER;
}

/* The number of the register that its ModRM operand is, or counts from. */
static unsigned int base_of(const ZydisDecodedInstruction *decoded)
{
	bool has_sib = decoded->attributes & ZYDIS_ATTRIB_HAS_SIB;
	bool is_high = decoded->attributes & ZYDIS_ATTRIB_HAS_REX && decoded->raw.rex.B;

	return (has_sib ? decoded->raw.sib.base : decoded->raw.modrm.rm) + (is_high ? 8u : 0u);
}

/* A thread that sleeps in a system call must not be where code is changed or unmapped. */
static bool is_fixed(const ZydisDecodedInstruction *decoded)
{
	bool is_relative = decoded->attributes & ZYDIS_ATTRIB_IS_RELATIVE;

	if (decoded->mnemonic == ZYDIS_MNEMONIC_CALL && !decoded->raw.imm[0].is_relative &&
	    base_of(decoded) == STACK_POINTER)
		return true;
	return decoded->meta.category == ZYDIS_CATEGORY_SYSCALL ||
	       decoded->meta.category == ZYDIS_CATEGORY_INTERRUPT ||
	       decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
	       decoded->mnemonic == ZYDIS_MNEMONIC_XBEGIN ||
	       (decoded->meta.branch_type && decoded->operand_width == 16) ||
	       (is_relative && decoded->attributes & ZYDIS_ATTRIB_HAS_ADDRESSSIZE);
}

/* For i386, assemblers pad with a lea that changes nothing. */
static bool is_padding(const ZydisDecodedInstruction *decoded)
{
	bool has_index = decoded->attributes & ZYDIS_ATTRIB_HAS_SIB &&
			 decoded->raw.sib.index != STACK_POINTER;

	if (decoded->mnemonic == ZYDIS_MNEMONIC_LEA)
		return decoded->stack_width == 32 && !decoded->raw.disp.value && !has_index &&
		       base_of(decoded) == decoded->raw.modrm.reg;
	return decoded->mnemonic == ZYDIS_MNEMONIC_NOP || decoded->mnemonic == ZYDIS_MNEMONIC_INT3;
}

/* A thread's own storage is always there, and so is the task that Go keeps in a register. */
static bool may_fault(const ZydisDecodedInstruction *decoded)
{
	if (decoded->mnemonic == ZYDIS_MNEMONIC_DIV || decoded->mnemonic == ZYDIS_MNEMONIC_IDIV ||
	    decoded->meta.category == ZYDIS_CATEGORY_STRINGOP)
		return true;
	return has_memory_operand(decoded) && decoded->mnemonic != ZYDIS_MNEMONIC_LEA &&
	       decoded->mnemonic != ZYDIS_MNEMONIC_NOP &&
	       !(decoded->attributes & ZYDIS_ATTRIB_IS_RELATIVE) &&
	       !(decoded->attributes &
		 (ZYDIS_ATTRIB_HAS_SEGMENT_FS | ZYDIS_ATTRIB_HAS_SEGMENT_GS)) &&
	       base_of(decoded) != STACK_POINTER &&
	       !(decoded->mnemonic == ZYDIS_MNEMONIC_CMP && base_of(decoded) == GO_TASK);
}

/* Zydis lists shifts too, which leave the flags alone when their count is 0. */
static bool sets_all_flags(const ZydisDecodedInstruction *decoded)
{
	switch (decoded->mnemonic) {
	case ZYDIS_MNEMONIC_ADD:
	case ZYDIS_MNEMONIC_AND:
	case ZYDIS_MNEMONIC_CMP:
	case ZYDIS_MNEMONIC_NEG:
	case ZYDIS_MNEMONIC_OR:
	case ZYDIS_MNEMONIC_SUB:
	case ZYDIS_MNEMONIC_TEST:
	case ZYDIS_MNEMONIC_XOR:
		return true;
	default:
		return false;
	}
}

static void find_relative(const ZydisDecodedInstruction *decoded, struct instruction *instruction)
{
	int64_t distance = decoded->raw.disp.value;

	if (decoded->raw.imm[0].is_relative) {
		instruction->is_direct = true;
		instruction->relative_at = decoded->raw.imm[0].offset;
		instruction->relative_bytes = decoded->raw.imm[0].size / 8;
		distance = decoded->raw.imm[0].value.s;
	} else if (decoded->attributes & ZYDIS_ATTRIB_IS_RELATIVE) {
		instruction->relative_at = decoded->raw.disp.offset;
		instruction->relative_bytes = decoded->raw.disp.size / 8;
	} else {
		return;
	}
	instruction->target = instruction_end(instruction) + (uint64_t)distance;
	if (decoded->stack_width == 32)
		instruction->target = (uint32_t)instruction->target;
}

static bool decode(const struct code *code, uint64_t address, struct instruction *instruction)
{
	uint64_t offset = address - code->address;
	ZydisDecodedInstruction decoded;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder,
			 code->is_32_bit ? ZYDIS_MACHINE_MODE_LONG_COMPAT_32 :
					   ZYDIS_MACHINE_MODE_LONG_64,
			 code->is_32_bit ? ZYDIS_STACK_WIDTH_32 : ZYDIS_STACK_WIDTH_64);
	if (!ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, NULL, code->bytes + offset,
							code->size - offset, &decoded)))
		return false;
	*instruction = (struct instruction){
		.address = address,
		.bytes = code->bytes + offset,
		.length = decoded.length,
		.flow = flow_of(&decoded),
		.modrm_at = decoded.raw.modrm.offset,
		.is_fixed = is_fixed(&decoded),
		.is_padding = is_padding(&decoded),
		.stays_first = (decoded.mnemonic == ZYDIS_MNEMONIC_NOP && decoded.length == 1) ||
			       decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64 ||
			       decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR32,
		.may_fault = may_fault(&decoded),
		.reads_flags = decoded.cpu_flags->tested,
		.sets_all_flags = sets_all_flags(&decoded),
	};
	find_relative(&decoded, instruction);
	return true;
}

/* A function's first instructions are asked for several times over, and decoding is most of our
 * work. */
bool instruction_decode(const struct code *code, uint64_t address, struct instruction *instruction)
{
	static _Thread_local struct remembered {
		struct instruction instruction;
		uint8_t bytes[ZYDIS_MAX_INSTRUCTION_LENGTH];
		bool is_32_bit;
	} recent[REMEMBERED];
	struct remembered *known = &recent[address % REMEMBERED];
	const uint64_t offset = address - code->address;
	const uint8_t length = known->instruction.length;

	if (offset >= code->size)
		return false;
	if (known->instruction.address == address &&
	    known->instruction.bytes == code->bytes + offset &&
	    known->is_32_bit == code->is_32_bit && length <= code->size - offset &&
	    !memcmp(known->bytes, code->bytes + offset, length)) {
		*instruction = known->instruction;
		return true;
	}
	if (!decode(code, address, instruction))
		return false;
	known->instruction = *instruction;
	known->is_32_bit = code->is_32_bit;
	memcpy(known->bytes, instruction->bytes, instruction->length);
	return true;
}
