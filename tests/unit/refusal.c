/* SPDX-License-Identifier: MIT */
/* Each cause of a refusal to trace is named, also those that a test cannot set up. */
#include "unit.h"

#include <errno.h>
#include <string.h>

#include "process/refusal.h"

static void assert_names(struct refusal refusal, const char *cause)
{
	g_autofree char *text = refusal_describe(&refusal);

	assert_string_equal(strstr(text, cause) ? cause : text, cause);
}

/* Each step adds a cause that hides those before it. */
TEST(names_the_first_cause)
{
	struct refusal refusal = {
		.status.user = 1000, .our_user = 1000, .may_read = true, .cause = EPERM
	};

	assert_names(refusal, "sandbox");
	refusal.yama_scope = 1;
	assert_names(refusal, "ptrace_scope is 1, which lets a user trace only descendants");
	refusal.yama_scope = 2;
	assert_names(refusal, "ptrace_scope is 2, which lets only root");
	refusal.yama_scope = 3;
	assert_names(refusal, "ptrace_scope is 3, which forbids all");
	refusal.may_read = false;
	assert_names(refusal, "not dumpable");
	refusal.status.user = 1001;
	assert_names(refusal, "belongs to user 1001");
	refusal.is_kernel_thread = true;
	assert_names(refusal, "kernel thread");
	refusal.status.tracer = 77;
	assert_names(refusal, "already traced by process 77");
}

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(names_the_first_cause) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
