# SPDX-License-Identifier: MIT
unit_cppflags = $(tool_cppflags) $(CMOCKA_CFLAGS)
unit_libs = $(tool_libs) $(CMOCKA_LIBS)
EXTRA_DIST += tests/unit/unit.h tests/unit/no-cmocka.sh tests/unit/prelude.sh \
	tests/unit/layers.sh tests/fuzz
unit_tests += tests/unit/prelude.sh tests/unit/layers.sh

if HAVE_CMOCKA
check_PROGRAMS += tests/unit/profile tests/unit/rculfhash tests/unit/names tests/unit/refusal \
	tests/unit/displacement tests/unit/system-path
unit_tests += tests/unit/profile tests/unit/rculfhash tests/unit/names tests/unit/refusal \
	tests/unit/displacement tests/unit/system-path
else
unit_tests += tests/unit/no-cmocka.sh
endif

tests_unit_profile_CPPFLAGS = $(unit_cppflags)
tests_unit_profile_LDADD = $(unit_libs)
tests_unit_displacement_CPPFLAGS = $(unit_cppflags)
tests_unit_displacement_LDADD = $(unit_libs)
tests_unit_names_CPPFLAGS = $(unit_cppflags)
tests_unit_names_LDADD = $(unit_libs)
tests_unit_refusal_CPPFLAGS = $(unit_cppflags)
tests_unit_refusal_LDADD = $(unit_libs)
tests_unit_system_path_CPPFLAGS = $(unit_cppflags)
tests_unit_system_path_LDADD = $(unit_libs)
tests_unit_rculfhash_CPPFLAGS = $(unit_cppflags) $(URCU_CFLAGS)
tests_unit_rculfhash_LDADD = $(CMOCKA_LIBS) $(URCU_LIBS)

# `make tests/fuzz/NAME`, in a build with clang and -fsanitize=fuzzer-no-link.
tests/fuzz/%: $(srcdir)/tests/fuzz/%.c tools/libcore.a
	$(AM_V_CCLD) $(MKDIR_P) tests/fuzz && $(CC) $(DEFAULT_INCLUDES) $(tool_cppflags) $(AM_CFLAGS) \
		-Wno-missing-prototypes $(CFLAGS) -fsanitize=fuzzer $< $(tool_libs) -o $@
