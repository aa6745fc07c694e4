/* SPDX-License-Identifier: MIT */
/* Assembler macros for x86, which the stubs and the .NET module share. */
#pragma once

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
