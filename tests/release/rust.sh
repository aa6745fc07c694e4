# SPDX-License-Identifier: MIT
# A Rust program with threads and a panic is recorded, and relinked in its order.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"
with_each_recorder

need rustc
cat >prog.rs <<-'END'
	#[inline(never)] fn unused() { println!("never") }
	#[inline(never)] fn square(x: u64) -> u64 { x * unsafe { std::ptr::read_volatile(&x) } }
	#[inline(never)] fn give_up() { panic!("on purpose") }
	fn main() {
	    if std::env::args().count() > 1 { unused() }
	    let threads: Vec<_> = (1..5).map(|n| std::thread::spawn(move || square(n))).collect();
	    println!("{}", threads.into_iter().map(|t| t.join().unwrap()).sum::<u64>());
	    println!("{}", std::panic::catch_unwind(give_up).is_err());
	}
END
rustc -O prog.rs
alike -- ./prog
query '.[].name' >names
contains names '^prog::square'
contains names '^prog::give_up'
lacks names '^prog::unused'
hotorder order --binary prog -o order.ld
rustc -O prog.rs -C link-arg=-fuse-ld=bfd -C link-arg=-Wl,-T,order.ld
./prog | cmp - native.out
hotorder verify prog
