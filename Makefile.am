# SPDX-License-Identifier: MIT
AM_CPPFLAGS = -include config.h -iquote $(srcdir)/libtrace
AM_CFLAGS = -std=gnu11 $(WARNING_CFLAGS)

BUILT_SOURCES = paths.h
CLEANFILES = paths.h
EXTRA_DIST = CHANGELOG.md LICENSE docs examples hotorder.spec scripts

# relative FROM,TO: shell text for the path from one directory to another.
relative = $$(realpath -sm --relative-to='$(1)' '$(2)')

# The runtime and the tool find each other by relative paths, so an installed tree can move.
paths.h: Makefile
	$(AM_V_GEN) define() { \
		printf '#define PATH_%s "%s"\n' "$$1" "$$(printf %s "$$2" | $(SED) 's/["\\?]/\\&/g')"; }; \
	{ \
		define BINDIR '$(bindir)'; \
		define LIBDIR '$(libdir)'; \
		define LIBDIR_TO_INCLUDEDIR "$(call relative,$(libdir),$(includedir))"; \
		define LIBDIR_TO_PKGDATADIR "$(call relative,$(libdir),$(pkgdatadir))"; \
		define LIBDIR_TO_BINDIR "$(call relative,$(libdir),$(bindir))"; \
		define BINDIR_TO_LIBDIR "$(call relative,$(bindir),$(libdir))"; \
	} >$@.new && mv $@.new $@

include libtrace/Makefile.am
include tools/Makefile.am
include man/Makefile.am
include integration/Makefile.am
include tests/Makefile.am

# The directories of EXTRA_DIST come whole.
dist-hook:
	find '$(distdir)' \( -name '*~' -o -name __pycache__ \) -prune -exec rm -rf {} +
