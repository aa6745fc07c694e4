# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/output/export/callgrind.c \
	tools/output/export/chrome.c \
	tools/output/export/dot.c \
	tools/output/export/export.c tools/output/export/export.h \
	tools/output/export/folded.c \
	tools/output/export/html.c \
	tools/output/export/html-data.c tools/output/export/html-data.h \
	tools/output/export/inclusive.c tools/output/export/inclusive.h \
	tools/output/export/relinking.c tools/output/export/relinking.h \
	tools/output/export/relinking-source.c tools/output/export/relinking-source.h \
	tools/output/export/request.c tools/output/export/request.h \
	tools/output/graph.c tools/output/graph.h \
	tools/output/json-value.c tools/output/json-value.h \
	tools/output/log/classic.c \
	tools/output/log/excerpt.c tools/output/log/excerpt.h \
	tools/output/log/printer.c tools/output/log/printer.h \
	tools/output/log/request.c tools/output/log/request.h \
	tools/output/log/timeline.c \
	tools/output/log/tree.c \
	tools/output/order/clang-blocks.c tools/output/order/clang-blocks.h \
	tools/output/order/gold.c \
	tools/output/order/ld.c \
	tools/output/order/lld.c \
	tools/output/order/msvc.c \
	tools/output/order/order.c tools/output/order/order.h \
	tools/output/order/request.c tools/output/order/request.h \
	tools/output/report/csv.c \
	tools/output/report/diff.c tools/output/report/diff.h \
	tools/output/report/info.c tools/output/report/info.h \
	tools/output/report/json.c \
	tools/output/report/losses.c tools/output/report/losses.h \
	tools/output/report/estimate.c tools/output/report/estimate.h \
	tools/output/report/measured-list.c tools/output/report/measured-list.h \
	tools/output/report/measurement.c tools/output/report/measurement.h \
	tools/output/report/memory.c tools/output/report/memory.h \
	tools/output/report/report.h \
	tools/output/report/request.c tools/output/report/request.h \
	tools/output/report/table.c \
	tools/output/report/verdict.c tools/output/report/verdict.h
