/* SPDX-License-Identifier: MIT */
#include "arch/way-back.h"

#include <signal.h>
#include <unistd.h>

#ifdef __x86_64__
extern const uint8_t way_back_64[WAY_BACK_BYTES], way_back_32[WAY_BACK_BYTES];
#else
static const uint8_t way_back_64[WAY_BACK_BYTES], way_back_32[WAY_BACK_BYTES];
#endif

const uint8_t *way_back_code(bool is_32_bit)
{
	return is_32_bit ? way_back_32 : way_back_64;
}

bool stack_push(int memory, uint64_t *top, const void *bytes, size_t size)
{
	*top -= size;
	return pwrite(memory, bytes, size, (off_t)*top) == (ssize_t)size;
}

bool stack_push_words(int memory, uint64_t *top, size_t word_bytes, const uint64_t *words,
		      size_t count)
{
	while (count--)
		if (!stack_push(memory, top, &words[count], word_bytes))
			return false;
	return true;
}

/* The last of the code is a return, which steps over the red zone. */
static bool push_registers(int memory, uint64_t *top, const struct registers *own)
{
	const size_t word = registers_word_bytes(own);
	uint64_t last = own->rsp - RED_ZONE_BYTES;
	const uint64_t wide[] = { own->rax, own->rdi, own->rsi, own->rdx,    own->r10,	 own->r8,
				  own->r9,  own->rcx, own->r11, own->eflags, last - word };
	const uint64_t narrow[] = { own->rax, own->rbx, own->rcx,    own->rdx,	 own->rsi,
				    own->rdi, own->rbp, own->eflags, last - word };

	*top &= -word;
	return stack_push(memory, &last, &own->rip, word) &&
	       (registers_are_32_bit(own) ?
			stack_push_words(memory, top, word, narrow, G_N_ELEMENTS(narrow)) :
			stack_push_words(memory, top, word, wide, G_N_ELEMENTS(wide)));
}

bool way_back_from_call(struct registers *registers, int memory, uint64_t mask)
{
	const uint64_t place_of_mask = registers_scratch_address(registers) - sizeof(mask);
	const uint64_t setting[] = { call_number(CALL_SIGPROCMASK, registers_are_32_bit(registers)),
				     SIG_SETMASK, place_of_mask, 0, sizeof(mask) };
	struct registers own = *registers;

	call_rewind(&own);
	registers->rsp = place_of_mask + sizeof(mask);
	return stack_push(memory, &registers->rsp, &mask, sizeof(mask)) &&
	       push_registers(memory, &registers->rsp, &own) &&
	       stack_push_words(memory, &registers->rsp, registers_word_bytes(registers), setting,
				G_N_ELEMENTS(setting));
}

bool way_back_from_transfer(const struct registers *own, struct registers *rest, int memory,
			    uint64_t top, uint64_t code)
{
	rest->rsp = top;
	rest->rip = code + WAY_BACK_TRANSFER;
	rest->rax = rest->orig_rax;
	rest->orig_rax = UINT64_MAX;
	return push_registers(memory, &rest->rsp, own);
}
