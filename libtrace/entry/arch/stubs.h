/* SPDX-License-Identifier: MIT */
/* What the assembly stubs and their C side share. stubs.c checks these offsets. */
#pragma once

#define CALL_CACHE_MASK 0
#define CALL_CACHE_SLOTS 64
#define COUNTER_KEY 0
#define COUNTER_CALLER 8
#define COUNTER_DEADLINE 16
#define COUNTER_CALLS 24
#define TIME_SECONDS 0
#define TIME_NANOSECONDS 8
#define STUB_WANTS_LEAVES 0x78

#ifdef __ASSEMBLER__
/* clang-format off */
#ifdef __x86_64__
#define NOTE_ALIGNMENT 8
#define END_BRANCH endbr64
#else
#define NOTE_ALIGNMENT 4
#define END_BRANCH endbr32
#endif

	.section .note.GNU-stack, "", %progbits

/* The stubs are valid targets of indirect branches, and keep the shadow stack in step. */
.macro cet_note
	.pushsection .note.gnu.property, "a"
	.balign NOTE_ALIGNMENT
	.long 4, 1f - 0f, 5 /* NT_GNU_PROPERTY_TYPE_0 */
	.asciz "GNU"
0:	.long 0xc0000002, 4, 3 /* GNU_PROPERTY_X86_FEATURE_1_AND: IBT and SHSTK */
	.balign NOTE_ALIGNMENT
1:	.popsection
.endm

.macro begin name
	.text
	.balign 16
	.globl \name
	.type \name, @function
\name:
	.cfi_startproc
	END_BRANCH
.endm

.macro finish name
	.cfi_endproc
	.size \name, . - \name
.endm

.macro alias name, target
	.globl \name
	.set \name, \target
.endm
/* clang-format on */
#else
#include <stdint.h>

/* These clobber only the general registers that any C function may. */
void stub_enter(const uintptr_t *return_addresses);
void stub_leave(const uintptr_t *return_addresses);
void stub_enter_id(uintptr_t id, void *data, void *frame, void *arguments);
void stub_leave_id(uintptr_t id, void *data, void *frame, void *result);
void stub_tailcall_id(uintptr_t id, void *data, void *frame);
#endif
