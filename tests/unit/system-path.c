/* SPDX-License-Identifier: MIT */
/* A library that is taken for the system's is not searched for a seccomp filter, nor recorded. */
#include "system-path.h"
#include "unit.h"

TEST(the_systems_folders_match)
{
	assert_true(system_path_is_library("/lib/x86_64-linux-gnu/libc.so.6"));
	assert_true(system_path_is_library("/lib64/ld-linux-x86-64.so.2"));
	assert_true(system_path_is_library("/usr/lib32/libc.so.6"));
	assert_true(system_path_is_library("/usr/bin/../lib/gcc/x86_64-linux-gnu/12/libgcc.a"));
}

TEST(folders_that_only_begin_alike_do_not)
{
	assert_false(system_path_is_library("/libs/libsandbox.so"));
	assert_false(system_path_is_library("/libsandbox.so"));
	assert_false(system_path_is_library("/usr/libexec/server/plugin.so"));
	assert_false(system_path_is_library("/usr/local/lib/libsandbox.so"));
	assert_false(system_path_is_library("lib/libsandbox.so"));
	assert_false(system_path_is_library(""));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_systems_folders_match),
		cmocka_unit_test(folders_that_only_begin_alike_do_not),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
