/* SPDX-License-Identifier: MIT */
/*
 * The i386 stubs. They keep every register but the flags, at any stack
 * alignment. C clobbers only three registers here, so the probe is left to it.
 */
#include "entry/arch/stubs.h"

	cet_note

	.text
	.type load_own_address, @function
load_own_address:
	.cfi_startproc
	mov (%esp), %eax
	ret
	finish load_own_address

.macro return_unless_wanted popped
	push %eax
	.cfi_adjust_cfa_offset 4
	call load_own_address
0:	testb $STUB_WANTS_LEAVES, gate_reasons - 0b(%eax)
	pop %eax
	.cfi_adjust_cfa_offset -4
	jnz 1f
	ret $\popped
1:
.endm

/* Passes on the words at these offsets from our return address, last first; for 0, its place. */
.macro call_and_return function, popped, offsets:vararg
	push %ebp
	.cfi_adjust_cfa_offset 4
	.cfi_rel_offset %ebp, 0
	mov %esp, %ebp
	.cfi_def_cfa_register %ebp
	push %eax
	push %ecx
	push %edx
	.set argument_bytes, 0
	.irp offset, \offsets
	.set argument_bytes, argument_bytes + 4
	.endr
	and $-16, %esp
	sub $16 - argument_bytes, %esp
	.irp offset, \offsets
	.if \offset
	push 4 + \offset(%ebp)
	.else
	lea 4(%ebp), %eax
	push %eax
	.endif
	.endr
	call \function
	lea -3 * 4(%ebp), %esp
	pop %edx
	pop %ecx
	pop %eax
	pop %ebp
	.cfi_def_cfa %esp, 4
	.cfi_restore %ebp
	ret $\popped
.endm

.macro enter_stub name, function, popped, offsets:vararg
	begin \name
	call_and_return \function, \popped, \offsets
	finish \name
.endm

.macro leave_stub name, function, popped, offsets:vararg
	begin \name
	return_unless_wanted \popped
	call_and_return \function, \popped, \offsets
	finish \name
.endm

	enter_stub _penter, stub_enter, 0, 0
	leave_stub _pexit, stub_leave, 0, 0
	enter_stub FunctionEnterNaked, stub_enter_id, 16, 16, 12, 8, 4
	leave_stub FunctionLeaveNaked, stub_leave_id, 16, 16, 12, 8, 4
	leave_stub FunctionTailcallNaked, stub_tailcall_id, 12, 12, 8, 4

	alias __fentry__, _penter
	alias __return__, _pexit
