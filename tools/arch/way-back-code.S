/* SPDX-License-Identifier: MIT */
/*
 * Code for way-back.c to copy. Each piece makes a system call for us, and then gives
 * the thread its own registers back from its stack.
 */
#include "arch/way-back.h"

#ifdef __x86_64__
#include <cet.h> /* so that the tool keeps its own protection */

.macro pop_all registers:vararg
	.irp register, \registers
	pop %\register
	.endr
.endm

.macro at_offset name, offset
	.org \name + \offset, 0xcc
.endm

	.section .rodata
	.globl way_back_64, way_back_32
	.hidden way_back_64, way_back_32

	.code64
way_back_64:
	syscall
	pop_all rax, rdi, rsi, rdx, r10
	syscall /* its signal mask */
	jmp 1f
	at_offset way_back_64, WAY_BACK_TRANSFER
	syscall
	test %rax, %rax
	js 1f
	add %rax, (%rsp)
1:	pop_all rax, rdi, rsi, rdx, r10, r8, r9, rcx, r11
	popf
	pop %rsp
	ret $128
	at_offset way_back_64, WAY_BACK_BYTES

	.code32
way_back_32:
	int $0x80
	pop_all eax, ebx, ecx, edx, esi
	int $0x80
	jmp 1f
	at_offset way_back_32, WAY_BACK_TRANSFER
	int $0x80
	test %eax, %eax
	js 1f
	add %eax, (%esp)
1:	pop_all eax, ebx, ecx, edx, esi, edi, ebp
	popf
	pop %esp
	ret $128
	at_offset way_back_32, WAY_BACK_BYTES
#endif

	.section .note.GNU-stack, "", %progbits
