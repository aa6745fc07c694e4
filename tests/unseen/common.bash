# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# What the tests of work that was not trained on share.
# shellcheck source=tests/layout/common.bash
. "$TOP_SRCDIR/tests/layout/common.bash"

need_measure

# Builds ./prog from prog.o. `./prog N...` runs job_N for each, of 0 to 15, and `./prog wait` reads
# the numbers from its input. Nothing leads to the padding, which gives each job its own window.
job_program() {
	local i

	{
		printf '#include <%s.h>\n' stdio stdlib
		for i in {0..15}; do
			echo "void job_$i(void) { __asm__ volatile(\".fill 30000, 1, 0x90\"); puts(\"job $i\"); }"
			echo "void padding_$i(void) { __asm__ volatile(\".fill 70000, 1, 0x90\"); }"
		done
		echo "void (*jobs[])(void) = { $(seq -f 'job_%g,' 0 15 | xargs) };"
		echo 'int main(int argc, char **argv) { int job; setbuf(stdout, NULL);'
		echo "if (argc > 1 && *argv[1] == 'w') while (scanf(\"%d\", &job) == 1) jobs[job]();"
		echo 'else while (*++argv) { if (atoi(*argv) > 15) return 3; jobs[atoi(*argv)](); } }'
	} >prog.c
	release gcc -fno-toplevel-reorder -c prog.c
	gcc prog.o -o prog
}

# trains ARGUMENT...: adds a run of ./prog to hotorder.data.
trains() {
	hotorder record --quiet --no-rebuild --append -- ./prog "$@" >/dev/null
}

links() {
	exits 0 hotorder link --strict gcc prog.o -o prog
}

# Starts ./prog as $server, with its input on descriptor 8.
start_waiting() {
	rm -f requests
	mkfifo requests
	./prog wait <requests >replies &
	# shellcheck disable=SC2034 # for the tests
	server=$!
	exec 8>requests
	echo 0 >&8
	wait_until test -s replies
}

# serve JOB...
serve() {
	echo "$@" >&8
	wait_until grep -qx "job ${*: -1}" replies
}
