# SPDX-License-Identifier: MIT
export_tests =

dist_man_MANS += man/hotorder-export.1
tools_libcore_a_SOURCES += \
	tools/base/output-file.c tools/base/output-file.h \
	tools/cmd/export.c \
	tools/output/callgrind.c \
	tools/output/dot.c \
	tools/output/export.c tools/output/export.h \
	tools/output/graph.c tools/output/graph.h \
	tools/output/inclusive.c tools/output/inclusive.h
