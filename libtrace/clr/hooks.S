/* SPDX-License-Identifier: MIT */
/*
 * CoreCLR's version 3 hooks. JIT code calls them with every register live, and
 * with the function's ID in r14 on entry and in rdi on the way out.
 */
#include "assembly.h"

	cet_note

.macro hook name, id, stub
	begin \name
	.hidden \name
	.irp register, %rdi, %rsi, %rdx, %rcx
	push \register
	.cfi_adjust_cfa_offset 8
	.endr
	mov \id, %rdi
	xor %esi, %esi
	xor %edx, %edx
	xor %ecx, %ecx
	call *\stub@GOTPCREL(%rip)
	.irp register, %rcx, %rdx, %rsi, %rdi
	pop \register
	.cfi_adjust_cfa_offset -8
	.endr
	ret
	finish \name
.endm

	hook clr_enter, %r14, FunctionEnterNaked
	hook clr_leave, %rdi, FunctionLeaveNaked
	hook clr_tailcall, %rdi, FunctionTailcallNaked
