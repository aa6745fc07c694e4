# SPDX-License-Identifier: MIT
export_tests = \
	tests/export/callgrind.sh \
	tests/export/dot.sh \
	tests/export/inputs.sh \
	tests/export/names.sh \
	tests/export/output.sh \
	tests/export/page-map.sh \
	tests/export/page-table.sh
EXTRA_DIST += tests/export/browser.bash tests/export/common.bash

dist_man_MANS += man/hotorder-export.1
tools_libcore_a_SOURCES += \
	tools/base/output-file.c tools/base/output-file.h \
	tools/cmd/export-binary.c tools/cmd/export-binary.h \
	tools/cmd/export.c \
	tools/output/callgrind.c \
	tools/output/dot.c \
	tools/output/export.c tools/output/export.h \
	tools/output/graph.c tools/output/graph.h \
	tools/output/html-data.c tools/output/html-data.h \
	tools/output/html.c \
	tools/output/inclusive.c tools/output/inclusive.h \
	tools/output/relinking.c tools/output/relinking.h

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
