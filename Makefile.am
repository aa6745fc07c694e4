# SPDX-License-Identifier: MIT
AM_CPPFLAGS = -include config.h -iquote $(srcdir)/libtrace
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)

BUILT_SOURCES = paths.h
CLEANFILES = paths.h
EXTRA_DIST = LICENSE docs examples scripts

# The runtime and the tool find each other by relative paths, so an installed tree can move.
paths.h: Makefile
	$(AM_V_GEN) define() { \
		printf '#define PATH_%s "%s"\n' "$$1" "$$(printf %s "$$2" | $(SED) 's/["\\?]/\\&/g')"; }; \
	{ \
		define BINDIR '$(bindir)'; \
		define LIBDIR '$(libdir)'; \
		define LIBDIR_TO_INCLUDEDIR "$$(realpath -sm --relative-to='$(libdir)' '$(includedir)')"; \
		define LIBDIR_TO_BINDIR "$$(realpath -sm --relative-to='$(libdir)' '$(bindir)')"; \
		define BINDIR_TO_LIBDIR "$$(realpath -sm --relative-to='$(bindir)' '$(libdir)')"; \
	} >$@.new && mv $@.new $@

include libtrace/Makefile.am
include tools/Makefile.am
include man/Makefile.am
include tests/Makefile.am
