# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/base/arena.c tools/base/arena.h \
	tools/base/bitset.h \
	tools/base/choice.c tools/base/choice.h \
	tools/base/error.c tools/base/error.h \
	tools/base/extent.h \
	tools/base/file.c tools/base/file.h \
	tools/base/mappers.c tools/base/mappers.h \
	tools/base/output-file.c tools/base/output-file.h \
	tools/base/progress.c tools/base/progress.h \
	tools/base/shared-map.c tools/base/shared-map.h \
	tools/base/sorted.h \
	tools/base/symbol.c tools/base/symbol.h \
	tools/base/text.c tools/base/text.h \
	tools/base/variable.h
