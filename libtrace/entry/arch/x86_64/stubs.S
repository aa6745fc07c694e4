/* SPDX-License-Identifier: MIT */
/*
 * The x86-64 stubs. They keep every register but the flags, at any stack
 * alignment. A counted call saves two registers, and an unwanted leave none.
 */
#include "entry/arch/stubs.h"

	cet_note

.macro save register
	push \register
	.cfi_adjust_cfa_offset 8
.endm

.macro restore register
	pop \register
	.cfi_adjust_cfa_offset -8
.endm

/*
 * The probe of hooks.c, on rax and rcx. It returns from the stub on a hit.
 * `hash` leaves the hash in eax; `compare` checks the counter in rax against the
 * call, and jumps to 1f if they differ.
 */
.macro probe hash, compare, id
	save %rax
	save %rcx
	cmpq $0, gate_clock(%rip)
	je 1f
	\hash \id
	mov this_thread@gottpoff(%rip), %rcx
	mov %fs:THREAD_CACHE(%rcx), %rcx
	and CALL_CACHE_MASK(%rcx), %eax
	mov CALL_CACHE_SLOTS(%rcx, %rax, 8), %rax
	test %rax, %rax
	jz 1f
	\compare \id
	/* clock_words_ns(), with the red zone for a third register. */
	mov clock_words(%rip), %rcx
	mov %rdx, -8(%rsp)
	mov TIME_NANOSECONDS(%rcx), %rdx
	imul $1000000000, TIME_SECONDS(%rcx), %rcx
	add %rdx, %rcx
	mov -8(%rsp), %rdx
	cmp COUNTER_DEADLINE(%rax), %rcx
	jae 1f
	incq COUNTER_CALLS(%rax)
	restore %rcx
	restore %rax
	ret
	/* Not .cfi_restore_state: clang's assembler gets later adjustments wrong after that. */
1:	.cfi_adjust_cfa_offset 16
	restore %rcx
	restore %rax
.endm

/* Above the two saved registers lie our return address, and then our caller's. */
.macro hash_site unused
	mov 16(%rsp), %rcx
	lea (%rcx, %rcx, 8), %eax
	add 24(%rsp), %eax
.endm

.macro compare_site unused
	mov 16(%rsp), %rcx
	cmp COUNTER_KEY(%rax), %rcx
	jne 1f
	mov 24(%rsp), %rcx
	cmp COUNTER_CALLER(%rax), %rcx
	jne 1f
.endm

/* As for call_by_id(). */
.macro hash_id id
	mov \id, %rcx
	lea (%rcx, %rcx, 8), %eax
	shr $3, %rcx
	add %ecx, %eax
.endm

.macro compare_id id
	mov \id, %rcx
	sub $STUB_KEY_FACTOR, %rcx
	cmp COUNTER_KEY(%rax), %rcx
	jne 1f
	add $STUB_KEY_FACTOR, %rcx
	shr $3, %rcx
	cmp COUNTER_CALLER(%rax), %rcx
	jne 1f
.endm

.macro return_unless_wanted
	testb $STUB_WANTS_LEAVES, gate_reasons(%rip)
	jnz 1f
	ret
1:
.endm

.macro site_arguments
	lea 8(%rbp), %rdi
.endm

.macro win64_arguments
	mov %rcx, %rdi
	mov %rdx, %rsi
	mov %r8, %rdx
	mov %r9, %rcx
.endm

.macro call_and_return function, arguments
	save %rbp
	.cfi_rel_offset %rbp, 0
	mov %rsp, %rbp
	.cfi_def_cfa_register %rbp
	.irp register, %rax, %rcx, %rdx, %rsi, %rdi, %r8, %r9, %r10, %r11
	push \register
	.endr
	and $-16, %rsp
	\arguments
	call \function
	lea -9 * 8(%rbp), %rsp
	.irp register, %r11, %r10, %r9, %r8, %rdi, %rsi, %rdx, %rcx, %rax
	pop \register
	.endr
	pop %rbp
	.cfi_def_cfa %rsp, 8
	.cfi_restore %rbp
	ret
.endm

.macro leave_stub name, function, arguments
	begin \name
	return_unless_wanted
	call_and_return \function, \arguments
	finish \name
.endm

	begin _penter
	probe hash_site, compare_site
	call_and_return stub_enter, site_arguments
	finish _penter

	begin FunctionEnterNaked
	probe hash_id, compare_id, %rdi
	call_and_return stub_enter_id
	finish FunctionEnterNaked

	begin FunctionEnterNakedWin64
	probe hash_id, compare_id, (%rsp) /* where rcx is saved */
	call_and_return stub_enter_id, win64_arguments
	finish FunctionEnterNakedWin64

	leave_stub _pexit, stub_leave, site_arguments
	leave_stub FunctionLeaveNaked, stub_leave_id
	leave_stub FunctionTailcallNaked, stub_tailcall_id
	leave_stub FunctionLeaveNakedWin64, stub_leave_id, win64_arguments
	leave_stub FunctionTailcallNakedWin64, stub_tailcall_id, win64_arguments

	alias __fentry__, _penter
	alias __return__, _pexit
