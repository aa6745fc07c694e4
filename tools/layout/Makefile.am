# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/layout/call-graph.c \
	tools/layout/compaction.c tools/layout/compaction.h \
	tools/layout/groups.c tools/layout/groups.h \
	tools/layout/hot-range.c tools/layout/hot-range.h \
	tools/layout/kinds.c tools/layout/kinds.h \
	tools/layout/likely.c tools/layout/likely.h \
	tools/layout/pages.c tools/layout/pages.h \
	tools/layout/strategy.c tools/layout/strategy.h \
	tools/layout/working-set.c \
	tools/layout/workload.c tools/layout/workload.h
