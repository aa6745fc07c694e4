# SPDX-License-Identifier: MIT
# Programs that copy, check or move their own code, and assembly that says little of itself.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

cat >copies.c <<-'END'
	#include <string.h>
	#include <sys/mman.h>
	extern char __start_blob[], __stop_blob[];
	__attribute__((section("blob"), used)) int twice(int x) { return 2 * x + 1000; }
	int main(void)
	{
		char *copy = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		memcpy(copy, __start_blob, __stop_blob - __start_blob);
		return ((int (*)(int))copy)(21) != 1042;
	}
END
gcc -O2 copies.c -o copies
alike -- ./copies
contains err 'left 1 function alone .the program may read or copy them.: twice'

cat >checks.c <<-'END'
	#include <stdlib.h>
	#include <string.h>
	int sealed(void);
	__asm__(".text; .type sealed, @function; sealed: .cfi_startproc; mov $7, %eax; ret; .cfi_endproc");
	int main(void)
	{
		if (memcmp((void *volatile){ sealed }, "\xb8\7\0\0\0\xc3", 6)) abort();
		return sealed() - 7;
	}
END
gcc -O2 checks.c -o checks
exits 134 hotorder record "${release[@]}" -- ./checks
contains err 'copies or checks its own code.*--skip GLOB'
alike --skip 'seal*' -- ./checks
contains err 'left 1 function alone .matched by --skip.: sealed'
equal "$(ran 'main|sealed')" main
hotorder order --binary checks --format lld >out
contains out '^sealed$'

gcc -O2 -shared -fPIC -D_GNU_SOURCE "$TOP_SRCDIR/tests/release/programs/move-text.c" -o libmove.so
cat >moves.c <<-'END'
	extern char _init[], etext[];
	void move_text(char *from, char *to, const char *how);
	__attribute__((noipa)) int afterwards(int x) { return x * 1000; }
	int main(int argc, char **argv) { move_text(_init, etext, argv[1]); return afterwards(argc - 2); }
END
gcc -O2 moves.c -o moves -L. -lmove -Wl,-rpath,"$PWD"
for how in anonymous private shared; do
	alike -- ./moves $how
	equal "$(ran afterwards)" afterwards
done

cat >bare.s <<-'END'
	.macro function name, type
		.section .text.\name, "ax"
		.globl \name
		\type
	\name:	lea 1000(%rdi), %eax
		ret
	.endm
	function direct, ".type direct, @function"
	function pointed, ".type pointed, @function"
	function untyped
	function unused
	.section .note.GNU-stack, ""
END
echo 'int direct(int), pointed(int), untyped(int), (*volatile p)(int) = pointed;
	int main(void) { return direct(1) + p(2) + untyped(3) - 3006; }' >bare.c
gcc -O2 -ffunction-sections bare.c bare.s -o bare
alike -- ./bare
equal "$(ran 'direct|pointed|untyped|unused')" 'direct untyped'
hotorder order --binary bare --format lld >out
equal "$(matching -xE 'direct|pointed|untyped|unused' out | sort | xargs)" 'direct pointed untyped'

# A function whose end is asked for, and one that faults for a handler that knows its address.
cat >tricks.c <<-'END'
	#include <signal.h>
	#include <string.h>
	#include <sys/mman.h>
	#include <ucontext.h>
	extern char pattern[], pattern_end[], fetch_fails[];
	int fetch(int *);
	__asm__(".text; .type pattern, @function; pattern: .cfi_startproc; mov $7, %eax; ret; .cfi_endproc\n"
		"pattern_end: .size pattern, . - pattern; nop\n"
		".type fetch, @function; fetch: mov (%rdi), %eax; add $1000, %eax; ret; fetch_fails: mov $7, %eax; ret");
	static void on_fault(int number, siginfo_t *info, void *context)
	{
		greg_t *at = &((ucontext_t *)context)->uc_mcontext.gregs[REG_RIP];
		if (*at == (greg_t)fetch) *at = (greg_t)fetch_fails; else signal(number, SIG_DFL);
	}
	int main(void)
	{
		char *copy = mmap(0, 4096, 7, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		sigaction(SIGSEGV, &(struct sigaction){ .sa_sigaction = on_fault, .sa_flags = SA_SIGINFO }, 0);
		memcpy(copy, pattern, pattern_end - pattern);
		return ((int (*)(void))copy)() + fetch(0) - 14;
	}
END
gcc -O2 -D_GNU_SOURCE tricks.c -o tricks
alike -- ./tricks
