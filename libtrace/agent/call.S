/* SPDX-License-Identifier: MIT */
/* long system_call(number, and six arguments) */
#include "assembly.h"

	.text
	.globl system_call
	.hidden system_call
	.type system_call, @function
system_call:
	.cfi_startproc
#ifdef __x86_64__
	mov %rdi, %rax
	mov %rsi, %rdi
	mov %rdx, %rsi
	mov %rcx, %rdx
	mov %r8, %r10
	mov %r9, %r8
	mov 8(%rsp), %r9
	syscall
#else
	.irp register, ebx, esi, edi, ebp
	push %\register
	.cfi_adjust_cfa_offset 4
	.cfi_rel_offset %\register, 0
	.endr
	mov 20(%esp), %eax
	mov 24(%esp), %ebx
	mov 28(%esp), %ecx
	mov 32(%esp), %edx
	mov 36(%esp), %esi
	mov 40(%esp), %edi
	mov 44(%esp), %ebp
	int $0x80
	.irp register, ebp, edi, esi, ebx
	pop %\register
	.cfi_adjust_cfa_offset -4
	.cfi_restore %\register
	.endr
#endif
	ret
	.cfi_endproc
	.size system_call, . - system_call

	cet_note
