# SPDX-License-Identifier: MIT
# Exceptions, backtrace() and gdb find their way through a function whose first bytes have moved.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

need g++ gdb
cat >prog.cc <<-'END'
	#include <csignal>
	#include <cstdio>
	#include <cstdlib>
	#include <execinfo.h>
	#include <unistd.h>
	#define F extern "C" __attribute__((noipa))
	F void inner(int way)
	{
		void *frames[16];
		if (way == 0) throw 7;
		if (way == 1) printf("%d frames\n", backtrace(frames, 16));
		if (way == 2) printf("%d\n", getpid()), fflush(stdout), pause(), puts("woken");
	}
	// Its call is among the instructions that move.
	F int calls_at_once(int way) { inner(way); return 1; }
	// And so is this one's fault.
	F int loads_at_once(int *pointer) { return *pointer * 1000; }
	int main(int argc, char **)
	{
		struct sigaction action = {};
		action.sa_handler = [](int) { throw 8; };
		action.sa_flags = SA_NODEFER;
		sigaction(SIGSEGV, &action, nullptr);
		try { calls_at_once(0); } catch (int number) { printf("caught %d\n", number); }
		try { loads_at_once(nullptr); } catch (int number) { printf("caught %d\n", number); }
		return !calls_at_once(argc);
	}
END
g++ -O2 -g -fnon-call-exceptions prog.cc -o prog
unwinder=$(ldd prog | awk '/libgcc_s/ { print $3 }')
nm -D "$unwinder" >imports
grep -q _dl_find_object imports || skip "this libgcc was built for a glibc before 2.35"
for option in --append --calls; do
	alike $option -- ./prog
	contains out 'caught 8'
	equal "$(ran '.*_at_once')" 'calls_at_once loads_at_once'
done

hotorder record --no-rebuild -- ./prog waits >waiting &
wait_until grep -qE '^[0-9]+$' waiting
gdb -q -batch -ex backtrace -p "$(tail -n 1 waiting)" >frames 2>&1
kill "$(tail -n 1 waiting)"
wait $! || equal $? 143
equal "$(sed -n 's/^#.* in \(inner\|calls_at_once\|main\) .*/\1/p' frames | xargs)" 'inner calls_at_once main'
