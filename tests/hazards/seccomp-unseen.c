/* SPDX-License-Identifier: MIT */
/*
 * A filter that kills for clone is installed past our wrappers, and then inherited through exec.
 *
 * expect: main=3 work=15
 */
#include "common.h"
#include "sandbox.h"

LEAF(work)

int main(int argc, char **argv)
{
	int status;
	CALL(5, work);
	if (argc > 1) {
		if (*argv[1] == 'i')
			return 0;
		install_call = (long (*)(long, ...))dlsym(dlopen("libc.so.6", RTLD_NOW), "syscall");
		if (filter_calls(KILL, SYS_clone, SYS_clone3))
			return SKIP;
		execl(argv[0], argv[0], "inherit", (char *)NULL);
		return 1;
	}
	if (!fork())
		execl(argv[0], argv[0], "filter", (char *)NULL);
	if (wait(&status) < 0 || status)
		return WIFEXITED(status) ? WEXITSTATUS(status) : 3;
	install_call = (long (*)(long, ...))dlsym(dlopen("libc.so.6", RTLD_NOW), "syscall");
	return filter_calls(KILL, SYS_clone, SYS_clone3);
}
