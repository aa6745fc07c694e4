# SPDX-License-Identifier: MIT
# For MANY_CALLERS in common.h: functions as -finstrument-functions would write them.

.if IS_ARM64

.macro hook kind, name
	adrp x0, \name
	add x0, x0, :lo12:\name
	ldr x1, [sp, 8]
	bl __cyg_profile_func_\kind
.endm

.macro begin name
	.balign 4
	.type \name, @function
\name:
	.cfi_startproc
	stp x29, x30, [sp, -16]!
	.cfi_adjust_cfa_offset 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	mov x29, sp
	hook enter, \name
.endm

.macro finish name
	hook exit, \name
	ldp x29, x30, [sp], 16
	.cfi_adjust_cfa_offset -16
	ret
	.cfi_endproc
	.size \name, . - \name
.endm

.macro call name
	bl \name
.endm

.else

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

.endif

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
