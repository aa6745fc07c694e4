/* SPDX-License-Identifier: MIT */
/*
 * The routines that stubs call, as data for stub.c to copy.
 *
 * A stub steps over the red zone, pushes its site's number and calls one. That keeps
 * every register and the flags, and returns with the stack as the function had it.
 * None makes a system call or waits, so any thread, fork or handler may be in one.
 */
#include "arch/stub-data.h"

#ifdef __x86_64__
#include <cet.h> /* so that the tool keeps its own protection */

#define GOLDEN_RATIO -0x61c8864f

/* An instruction whose last four bytes are to lead to a part of the data. */
.macro with part, instruction:vararg
	\instruction
9:	.pushsection .rodata.fields
	.long 9b - 8b, \part
	.popsection
.endm

.macro symbol name
	.globl \name
	.hidden \name
\name:
.endm

/* A struct routines: the header, and then the code. */
.macro begin name, count_entry
	.pushsection .rodata.fields, "a"
	.balign 4
	symbol \name\()_fields
	.popsection
	.balign 4
	symbol \name
	.long \name\()_end - 8f, \count_entry - 8f
8:
.endm

.macro end name
\name\()_end:
	.pushsection .rodata.fields
	.long 0, 0
	.popsection
.endm

	.section .rodata

/* Leaves the site in %ecx, and in %rdx the function's return address or 0. */
.macro enter_64
	push %rax
	push %rcx
	push %rdx
	push %rsi
	lahf
	seto %al
	mov 40(%rsp), %ecx
	xor %edx, %edx
	btr $SITE_HAS_NO_CALLER_BIT, %ecx
	jc 1f
	mov 48 + STUB_RED_ZONE(%rsp), %rdx
1:
.endm

.macro leave_64
	add $127, %al
	sahf
	pop %rsi
	pop %rdx
	pop %rcx
	pop %rax
	ret $8 + STUB_RED_ZONE
.endm

/* The mark comes last: the recorder reads the rest when it finds that. */
.macro mark_64
	push %rax
	with PART_TICKETS, lea 0(%rip), %rsi
	cmpl $0, (%rsi, %rcx, 4)
	jne 1f
	mov $1, %eax
	with PART_RUN_PAGE, lock xadd %eax, 0(%rip)
	inc %eax
	mov %eax, (%rsi, %rcx, 4)
1:	with PART_CALLERS, lea 0(%rip), %rsi
	lea (%rsi, %rcx, 8), %rsi
	mov %rdx, (%rsi, %rcx, 8)
	with PART_MARKS, lea 0(%rip), %rsi
	movb $1, (%rsi, %rcx)
	pop %rax
.endm

	.code64
	begin stub_routines_64, count_64
	enter_64
	mark_64
	leave_64

	.balign 8, 0xcc
count_64:
	enter_64
	with PART_MARKS, lea 0(%rip), %rsi
	cmpb $0, (%rsi, %rcx)
	je .Lmark_64
.Lfind_64:
	shl $EDGE_SITE_BITS, %rdx
	lea 1(%rdx, %rcx), %rdx
	imul $GOLDEN_RATIO, %rdx, %rcx
	shr $28, %rcx
	with PART_EDGE_MASK, and $0x7fffffff, %ecx
	with PART_EDGES, lea 0(%rip), %rsi
	add %rcx, %rsi
	cmp %rdx, (%rsi)
	jne .Lprobe_64
.Lcount_64:
	lock incq 8(%rsi)
	leave_64
.Lmark_64:
	mark_64
	jmp .Lfind_64
.Lprobe_64:
	push %rax
	mov $EDGE_PROBES, %ecx
1:	mov (%rsi), %rax
	test %rax, %rax
	jnz 2f
	lock cmpxchg %rdx, (%rsi)
	je 3f
2:	cmp %rdx, %rax
	je 3f
	add $16, %rsi
	dec %ecx
	jnz 1b
	and $(1 << EDGE_SITE_BITS) - 1, %edx
	shl $4, %edx
	with PART_CALLERS, lea 0(%rip), %rsi
	lea -16(%rsi, %rdx), %rsi
3:	pop %rax
	jmp .Lcount_64
	end stub_routines_64

/* Leaves the site in %ebp, and in %edx the function's return address or 0. */
.macro enter_32
	pusha
	pushf
	mov 40(%esp), %ebp
	xor %edx, %edx
	btr $SITE_HAS_NO_CALLER_BIT, %ebp
	jc 1f
	mov 44 + STUB_RED_ZONE(%esp), %edx
1:	with PART_MARKS, mov $0, %esi
	cmpb $0, (%esi, %ebp)
	jne 2f
	with PART_TICKETS, mov $0, %edi
	cmpl $0, (%edi, %ebp, 4)
	jne 1f
	mov $1, %eax
	with PART_RUN_PAGE, lock xadd %eax, 0
	inc %eax
	mov %eax, (%edi, %ebp, 4)
1:	with PART_CALLERS, mov $0, %edi
	lea (%edi, %ebp, 8), %edi
	mov %edx, (%edi, %ebp, 8)
	movb $1, (%esi, %ebp)
2:
.endm

.macro leave_32
	popf
	popa
	ret $4 + STUB_RED_ZONE
.endm

	.code32
	begin stub_routines_32, count_32
	enter_32
	leave_32

count_32:
	enter_32
	mov %edx, %ecx /* the key is %ecx:%ebx */
	shr $32 - EDGE_SITE_BITS, %ecx
	mov %edx, %ebx
	shl $EDGE_SITE_BITS, %ebx
	lea 1(%ebx, %ebp), %ebx
	imul $GOLDEN_RATIO, %ebp, %esi
	xor %edx, %esi
	imul $GOLDEN_RATIO, %esi
	shr $4, %esi
	with PART_EDGE_MASK, and $0x7fffffff, %esi
	with PART_EDGES, add $0x7fffffff, %esi
	mov $EDGE_PROBES, %edi
1:	mov (%esi), %eax /* which is not 0 once the cell is taken */
	mov 4(%esi), %edx
	test %eax, %eax
	jnz 2f
	xor %edx, %edx
	lock cmpxchg8b (%esi)
	je 3f
2:	xor %ebx, %eax
	xor %ecx, %edx
	or %edx, %eax
	jz 3f
	add $16, %esi
	dec %edi
	jnz 1b
	shl $4, %ebp
	with PART_CALLERS, mov $0, %esi
	add %ebp, %esi
3:	lock addl $1, 8(%esi)
	jnc 4f
	lock incl 12(%esi)
4:	leave_32
	end stub_routines_32
#endif

	.section .note.GNU-stack, "", %progbits
