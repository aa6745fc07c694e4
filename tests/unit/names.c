/* SPDX-License-Identifier: MIT */
/* What is read from the spelling of symbols and source paths. */
#include "unit.h"

#include "base/symbol.h"
#include "elf/source-path.h"

TEST(stems_lose_only_what_compilers_add)
{
	static const char *const cases[][2] = { { "foo.constprop.0.isra.0", "foo" },
						{ "foo.llvm.123", "foo" },
						{ "foo.12", "foo" },
						{ "_GLOBAL__sub_I_a.cc", "_GLOBAL__sub_I_a.cc" },
						{ "_ZN1a4..b.E.cold", "_ZN1a4..b.E" },
						{ ".omp_outlined.", ".omp_outlined." } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *stem = symbol_stem(cases[i][0]);

		assert_string_equal(stem, cases[i][1]);
	}
}

TEST(variants_change_only_the_constructor_mark)
{
	static const char *const cases[][2] = { { "_ZN5C1BoxC1Ev", "_ZN5C1BoxC2Ev" },
						{ "_ZN2D2D2Ev", "_ZN2D2D1Ev" },
						{ "_ZN1AD0Ev", "" },
						{ "_ZN2C14makeEv", "" } };

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GPtrArray) variants = g_ptr_array_new_with_free_func(g_free);

		symbol_add_variants(cases[i][0], variants);
		assert_in_range(variants->len, 0, 1);
		assert_string_equal(variants->len ? variants->pdata[0] : "", cases[i][1]);
	}
}

TEST(paths_are_relative_to_the_whole_build)
{
	static const char *const cases[][3] = { { "util.c", "/src/build/a", "a/util.c" },
						{ "/src/lib/x.c", "/src/build/ab", "../lib/x.c" },
						{ "/usr/include/x.h", "/src/build/a",
						  "/usr/include/x.h" },
						{ "./x.c", ".", "x.c" } };
	g_autofree char *build = NULL;

	source_path_widen(&build, "/src/build/a");
	source_path_widen(&build, "/toolchain/libgcc");
	source_path_widen(&build, "/src/build/ab");
	assert_string_equal(build, "/src/build");
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *path = source_path_relative(cases[i][0], cases[i][1], build);

		assert_string_equal(path, cases[i][2]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(stems_lose_only_what_compilers_add),
		cmocka_unit_test(variants_change_only_the_constructor_mark),
		cmocka_unit_test(paths_are_relative_to_the_whole_build),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
