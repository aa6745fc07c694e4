# SPDX-License-Identifier: MIT
# For MANY_CALLERS in common.h: x86-64 functions as -finstrument-functions would write them.

.macro begin name
	.type \name, @function
\name:
	.cfi_startproc
	push %rbx
	.cfi_adjust_cfa_offset 8
	lea \name(%rip), %rdi
	mov 8(%rsp), %rsi
	call __cyg_profile_func_enter@PLT
.endm

.macro finish name
	lea \name(%rip), %rdi
	mov 8(%rsp), %rsi
	pop %rbx
	.cfi_adjust_cfa_offset -8
	jmp __cyg_profile_func_exit@PLT
	.cfi_endproc
	.size \name, . - \name
.endm

.macro define_caller name
	begin \name
	call leaf
	finish \name
.endm

.macro each_of_4096 action, name
	.irpc a, 01234567
	.irpc b, 01234567
	.irpc c, 01234567
	.irpc d, 01234567
	\action \name\a\b\c\d
	.endr
	.endr
	.endr
	.endr
.endm

.macro many_callers name
	.pushsection .text
	each_of_4096 define_caller, \name\()_
	begin \name
	each_of_4096 call, \name\()_
	finish \name
	.popsection
.endm
