# SPDX-License-Identifier: MIT
bin_PROGRAMS = tools/hotorder
tool_cppflags = $(AM_CPPFLAGS) -iquote $(srcdir)/tools $(GLIB_CFLAGS) $(JSON_CFLAGS) $(DW_CFLAGS) \
	$(ELF_CFLAGS) $(ZLIB_CFLAGS) $(ZSTD_CFLAGS) $(LZMA_CFLAGS)
tool_libs = tools/libcore.a $(GLIB_LIBS) $(JSON_LIBS) $(DW_LIBS) $(ELF_LIBS) $(ZLIB_LIBS) $(IBERTY_LIBS) \
	$(ZSTD_LIBS) $(LZMA_LIBS) $(ZYDIS_LIBS) -lm
tools_hotorder_SOURCES = tools/main.c
tools_hotorder_CPPFLAGS = $(tool_cppflags)
tools_hotorder_LDADD = $(tool_libs)

noinst_LIBRARIES = tools/libcore.a
ARFLAGS = cr
tools_libcore_a_CPPFLAGS = $(tool_cppflags)
tools_libcore_a_SOURCES =

include tools/base/Makefile.am
include tools/arch/Makefile.am
include tools/elf/Makefile.am
include tools/profile/Makefile.am
include tools/layout/Makefile.am
include tools/log/Makefile.am
include tools/fit/Makefile.am
include tools/output/Makefile.am
include tools/store/Makefile.am
include tools/process/Makefile.am
include tools/record/Makefile.am
include tools/measure/Makefile.am
include tools/link/Makefile.am
include tools/cmd/Makefile.am

# The web page's files, as C strings. Its scripts are joined in this order.
page_scripts = tools/output/page/common.js tools/output/page/map.js tools/output/page/readout.js \
	tools/output/page/memory.js tools/output/page/chart.js tools/output/page/table.js \
	tools/output/page/main.js
page_files = tools/output/page/page.html tools/output/page/page.css $(page_scripts)
BUILT_SOURCES += page-files.h
CLEANFILES += page-files.h
EXTRA_DIST += $(page_files)

page-files.h: $(page_files) Makefile
	$(AM_V_GEN) embed() { \
		echo "static const unsigned char $$1[] = {" && shift && \
		od -An -v -tu1 "$$@" | $(SED) 's/[0-9][0-9]*/&,/g' && echo '0 };'; }; \
	( \
		cd $(srcdir) && \
		embed page_template tools/output/page/page.html && \
		embed page_style tools/output/page/page.css && \
		embed page_script $(page_scripts) \
	) >$@.new && mv $@.new $@
