# SPDX-License-Identifier: MIT
# --calls counts the calls of a release exactly, and tells who made them.
# shellcheck source=tests/release/common.bash
. "$TOP_SRCDIR/tests/release/common.bash"

cat >prog.c <<-'END'
	#include <pthread.h>
	#include <stdio.h>
	#include <sys/wait.h>
	#include <unistd.h>
	#define F __attribute__((noipa)) int
	int shared(int);
	F leaf(int x) { return x * 3; }
	F tail(int x) { return leaf(x + 1); }
	F pointed(int x) { return x - 1; }
	int (*volatile pointer)(int) = pointed;
	F dispatch(int x) { return pointer(x); }
	volatile int depth;
	F down(int x) { return depth = x ? down(x - 1) + 1 : 1; }
	F spin(volatile int *count) { while (--*count > 0) continue; return 0; }
	void *thread(void *unused) { for (int i = 0; i < 100000; i++) leaf(i); return unused; }
	int main(void)
	{
		pthread_t threads[4];
		int sum = 0, count = 1000;
		for (int i = 0; i < 4; i++) pthread_create(&threads[i], NULL, thread, NULL);
		for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
		for (int i = 0; i < 7; i++) sum += tail(i) + dispatch(i) + pointer(i) + shared(i);
		if (!fork()) _exit(leaf(0));
		wait(NULL);
		return printf("%d\n", sum + down(5) + spin(&count)) < 0;
	}
END
echo 'int leaf(int); int shared(int x) { return leaf(x) + 1; }' >shared.c
for flags in -m64 '-no-pie -fno-pie' -fcf-protection -m32; do
	[ "$flags" != -m32 ] || need_m32
	gcc -O2 "${flags/-no-pie*/-m64}" -fPIC -shared shared.c -o libshared.so
	# shellcheck disable=SC2086 # several words
	gcc -O2 -g $flags -ffunction-sections prog.c -o prog -pthread -L. -lshared -Wl,-rpath,"$PWD"
	alike --calls -- ./prog
	equal "$(field leaf calls) $(field down calls) $(field spin calls)" '400015 6 1'
	equal "$(edges 'leaf|tail|pointed|shared|down')" "dispatch>pointed=7 down>down=5 main>down=1 \
main>leaf=1 main>pointed=7 main>shared=7 main>tail=7 shared>leaf=7 tail>leaf=7 thread>leaf=400000"
done

hotorder export --format dot >out
contains out '[-]>'
hotorder order --binary prog --strategy callgraph --format lld >out
contains out '^leaf$'
hotorder order --module prog --format lld-callgraph >out
contains out '^thread leaf 400000$'

# Functions that are too short for a jump, with no padding between them.
cat >short.c <<-'END'
	#define F __attribute__((noipa))
	F void one(void) {}
	F void other(void) {}
	F int three(void) { return 0; }
	F void first_thing(void) { one(); other(); }
	F void never(void) {}
	int (*volatile pointer)(void) = three;
	int main(void) { first_thing(); one(); return three() + pointer(); }
END
for flags in -O1 -Os -O2 '-Os -m32' '-O2 -fuse-ld=gold'; do
	# shellcheck disable=SC2086 # several words
	gcc $flags -ffunction-sections short.c -o short
	alike --calls -- ./short
	equal "$(field one calls) $(field other calls) $(field three calls) $(ran never)" '2 1 2 '
done

# A count that cannot be exact is left out: these go back to their first instructions.
cat >loops.c <<-'END'
	#define F __attribute__((noipa))
	volatile int sink;
	F __attribute__((cold)) void rare(void) { sink++; }
	F void retry(volatile int *p) { while (--*p > 0) if (*p == 2) { rare(); sink += 7; } }
	F int by_offset(const char *p)
	{
		static const int table[] = { &&a - &&a, &&b - &&a };
	a:	goto *(&&a + table[*p++]);
	b:	return sink;
	}
	F int by_table(const char *p)
	{
		static void *table[] = { &&a, &&b };
	a:	goto *table[*p++];
	b:	return sink;
	}
	int main(void) { retry(&(int){ 5 }); return by_offset("\0\0\1") + by_table("\0\0\1") - 16; }
END
for flags in -O1 -O2 '-O1 -fno-pie -no-pie'; do
	# shellcheck disable=SC2086 # several words
	gcc $flags loops.c -o loops
	alike --calls -- ./loops
	equal "$(query 'map(select(.symbol | test("^(retry|by_[a-z]+)$")) | .calls // 1) | tostring')" '[1,1,1]'
done

# No call names this one, and so nothing shows that it did not run.
gcc -Os -mcmodel=large short.c -o short
alike --calls -- ./short
[ "$(ran one)" = one ] || contains err 'no room for a jump.*one'
