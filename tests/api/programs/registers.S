/* SPDX-License-Identifier: MIT */
/*
 * call_stub() loads every register from `before`, calls `stub` with the stack
 * moved by `misalignment`, and stores every register in `after`.
 */
#ifdef __x86_64__
#define WORD 8
#define SP %rsp
#define KEPT %rbx, %rbp, %r12, %r13, %r14, %r15
#define KEPT_REVERSED %r15, %r14, %r13, %r12, %rbp, %rbx
#define ALL %rdi, %rsi, %rdx, %rcx, %r8, %r9, %rax, %rbx, %rbp, %r10, %r11, %r12, %r13, %r14, %r15
#else
#define WORD 4
#define SP %esp
#define KEPT %ebx, %ebp, %esi, %edi
#define KEPT_REVERSED %edi, %esi, %ebp, %ebx
#define ALL %edi, %esi, %edx, %ecx, %eax, %ebx, %ebp
#endif

.macro vectors instruction, area
	mov components, %eax
	xor %edx, %edx
	\instruction \area
.endm

	.section .note.GNU-stack, ""
	.text
	.globl call_stub
	.type call_stub, @function
call_stub:
	.cfi_startproc
	.cfi_undefined 8 + (WORD - 4) * 2 /* the return address: unwinding ends here */
	.irp register, KEPT
	push \register
	.endr
	mov SP, saved_stack
	vectors xsave, vectors_outside
	vectors xrstor, vectors_before
	sub misalignment, SP
	mov SP, stack_before
#ifdef __i386__
	mov stack_words, %ecx
	jecxz 2f
1:	push before - WORD(, %ecx, WORD)
	loop 1b
2:
#endif
	.set at, 0
	.irp register, ALL
	mov before + at, \register
	.set at, at + WORD
	.endr
	call *stub
	.set at, 0
	.irp register, ALL
	mov \register, after + at
	.set at, at + WORD
	.endr
	mov SP, stack_after
	vectors xsave, vectors_after
	vectors xrstor, vectors_outside
	mov saved_stack, SP
	.irp register, KEPT_REVERSED
	pop \register
	.endr
	ret
	.cfi_endproc
	.size call_stub, . - call_stub
