# SPDX-License-Identifier: MIT
bin_PROGRAMS = tools/hotorder
tool_cppflags = $(AM_CPPFLAGS) -iquote $(srcdir)/tools $(GLIB_CFLAGS) $(JSON_CFLAGS) $(DW_CFLAGS) \
	$(ELF_CFLAGS) $(ZLIB_CFLAGS) $(ZSTD_CFLAGS)
tool_libs = tools/libcore.a $(GLIB_LIBS) $(JSON_LIBS) $(DW_LIBS) $(ELF_LIBS) $(ZLIB_LIBS) $(IBERTY_LIBS) \
	$(ZSTD_LIBS) -lm
tools_hotorder_SOURCES = tools/main.c
tools_hotorder_CPPFLAGS = $(tool_cppflags)
tools_hotorder_LDADD = $(tool_libs)

noinst_LIBRARIES = tools/libcore.a
ARFLAGS = cr
tools_libcore_a_CPPFLAGS = $(tool_cppflags)
tools_libcore_a_SOURCES = \
	tools/base/bitset.h \
	tools/base/choice.c tools/base/choice.h \
	tools/base/error.c tools/base/error.h \
	tools/base/file.c tools/base/file.h \
	tools/base/obstack.h \
	tools/base/output-file.c tools/base/output-file.h \
	tools/base/progress.c tools/base/progress.h \
	tools/base/symbol.c tools/base/symbol.h \
	tools/base/text.c tools/base/text.h \
	tools/cmd/command.c tools/cmd/command.h \
	tools/cmd/config.c \
	tools/cmd/drain.c tools/cmd/drain.h \
	tools/cmd/export-binary.c tools/cmd/export-binary.h \
	tools/cmd/export.c \
	tools/cmd/finish.c \
	tools/cmd/fitting.c tools/cmd/fitting.h \
	tools/cmd/info.c \
	tools/cmd/input.c tools/cmd/input.h \
	tools/cmd/log-option.c tools/cmd/log-option.h \
	tools/cmd/log.c \
	tools/cmd/measure.c \
	tools/cmd/merge.c \
	tools/cmd/order.c \
	tools/cmd/record-traps.c tools/cmd/record-traps.h \
	tools/cmd/record.c \
	tools/cmd/report.c \
	tools/cmd/results.c tools/cmd/results.h \
	tools/cmd/splitting.c tools/cmd/splitting.h \
	tools/cmd/summary.c tools/cmd/summary.h \
	tools/cmd/verify.c \
	tools/elf/block-map.c tools/elf/block-map.h \
	tools/elf/code-layout.c tools/elf/code-layout.h \
	tools/elf/dwarf.c tools/elf/dwarf.h \
	tools/elf/entries.c tools/elf/entries.h \
	tools/elf/file.c tools/elf/file.h \
	tools/elf/fit-graph.c tools/elf/fit-graph.h \
	tools/elf/fit-guess.c \
	tools/elf/fit-units.c tools/elf/fit-units.h \
	tools/elf/fit-walk.c tools/elf/fit-walk.h \
	tools/elf/fit.c tools/elf/fit.h \
	tools/elf/link-check.c tools/elf/link-check.h \
	tools/elf/link-map.c tools/elf/link-map.h \
	tools/elf/program.c tools/elf/program.h \
	tools/elf/ranges.c tools/elf/ranges.h \
	tools/elf/references.c \
	tools/elf/release.c tools/elf/release.h \
	tools/elf/resolver.c tools/elf/resolver.h \
	tools/elf/search.c tools/elf/search.h \
	tools/elf/sites.c tools/elf/sites.h \
	tools/elf/source-path.c tools/elf/source-path.h \
	tools/elf/subjects.c tools/elf/subjects.h \
	tools/elf/symbols.c tools/elf/symbols.h \
	tools/layout/call-graph.c \
	tools/layout/groups.c tools/layout/groups.h \
	tools/layout/hot-range.c tools/layout/hot-range.h \
	tools/layout/pages.c tools/layout/pages.h \
	tools/layout/strategy.c tools/layout/strategy.h \
	tools/layout/working-set.c \
	tools/layout/workload.c tools/layout/workload.h \
	tools/output/callgrind.c \
	tools/output/clang-blocks.c tools/output/clang-blocks.h \
	tools/output/csv.c \
	tools/output/dot.c \
	tools/output/export.c tools/output/export.h \
	tools/output/gold.c \
	tools/output/graph.c tools/output/graph.h \
	tools/output/html-data.c tools/output/html-data.h \
	tools/output/html.c \
	tools/output/inclusive.c tools/output/inclusive.h \
	tools/output/json-value.h \
	tools/output/json.c \
	tools/output/ld.c \
	tools/output/lld.c \
	tools/output/log/chrome.c \
	tools/output/log/classic.c \
	tools/output/log/excerpt.c tools/output/log/excerpt.h \
	tools/output/log/folded.c \
	tools/output/log/printer.c tools/output/log/printer.h \
	tools/output/log/tree.c \
	tools/output/measurement.c tools/output/measurement.h \
	tools/output/msvc.c \
	tools/output/order.c tools/output/order.h \
	tools/output/relinking.c tools/output/relinking.h \
	tools/output/report.h \
	tools/output/table.c \
	tools/profile/directory.c tools/profile/directory.h \
	tools/profile/fields.c tools/profile/fields.h \
	tools/profile/format.h \
	tools/profile/intervals.c tools/profile/intervals.h \
	tools/profile/log/costs.c tools/profile/log/costs.h \
	tools/profile/log/encode.c tools/profile/log/encode.h \
	tools/profile/log/filter.c tools/profile/log/filter.h \
	tools/profile/log/format.h \
	tools/profile/log/names.c tools/profile/log/names.h \
	tools/profile/log/phrases.c tools/profile/log/phrases.h \
	tools/profile/log/replay.c tools/profile/log/replay.h \
	tools/profile/log/run.c tools/profile/log/run.h \
	tools/profile/log/set.c tools/profile/log/set.h \
	tools/profile/log/store.c tools/profile/log/store.h \
	tools/profile/log/stream.c tools/profile/log/stream.h \
	tools/profile/merge.c \
	tools/profile/names.c tools/profile/names.h \
	tools/profile/prepare.c tools/profile/prepare.h \
	tools/profile/profile.c tools/profile/profile.h \
	tools/profile/raw.c tools/profile/raw.h \
	tools/profile/read.c \
	tools/profile/resolve.c tools/profile/resolve.h \
	tools/profile/snapshot.c tools/profile/snapshot.h \
	tools/profile/write.c \
	tools/trace/attach.c \
	tools/trace/catalog.c tools/trace/catalog.h \
	tools/trace/census.c tools/trace/census.h \
	tools/trace/child.c tools/trace/child.h \
	tools/trace/family.c tools/trace/family.h \
	tools/trace/follow.c tools/trace/follow.h \
	tools/trace/keeper.c tools/trace/keeper.h \
	tools/trace/late-trap.c tools/trace/late-trap.h \
	tools/trace/preload.c tools/trace/preload.h \
	tools/trace/process-info.c tools/trace/process-info.h \
	tools/trace/refusal.c tools/trace/refusal.h \
	tools/trace/resumption.c tools/trace/resumption.h \
	tools/trace/sigtrap.c tools/trace/sigtrap.h \
	tools/trace/space.c tools/trace/space.h \
	tools/trace/stops.c \
	tools/trace/tally.c tools/trace/tally.h \
	tools/trace/timing.c tools/trace/timing.h \
	tools/trace/tracee.c tools/trace/tracee.h \
	tools/trace/trapper.c tools/trace/trapper.h

# The web page's files, as C strings. Its scripts are joined in this order.
page_scripts = tools/output/page/common.js tools/output/page/map.js tools/output/page/chart.js \
	tools/output/page/table.js tools/output/page/main.js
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
