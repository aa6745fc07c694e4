# SPDX-License-Identifier: MIT
# Rust symbols match without their hashes.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

# rustc cannot instrument, so C stands in with its names.
write() {
	cat <<-END
		volatile int sink;
		void parse(void) __asm__("_ZN4demo5parse17h$1E"), print(void) __asm__("_ZN4demo5print17h$1E");
		void scan(void) __asm__("_RNvCs$2_4demo4scan");
		__attribute__((noinline)) void parse(void) { sink = 1; }
		__attribute__((noinline)) void print(void) { sink = 2; }
		__attribute__((noinline)) void scan(void) { sink = 3; }
		int main(void) { parse(); scan(); }
	END
}
write 0123456789abcdef 15kBYyAo9fc >prog.c
instrument gcc prog.c -o prog
hotorder record -- ./prog
write fedcba9876543210 7qp2U7fqm6G >prog.c
release gcc prog.c -o plain
equal "$(listed --binary plain)" '_RNvCs7qp2U7fqm6G_4demo4scan _ZN4demo5parse17hfedcba9876543210E main'
