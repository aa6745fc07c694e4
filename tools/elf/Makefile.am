# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/elf/block-map.c tools/elf/block-map.h \
	tools/elf/code-layout.c tools/elf/code-layout.h \
	tools/elf/code-sections.c tools/elf/code-sections.h \
	tools/elf/compression.c tools/elf/compression.h \
	tools/elf/core.c tools/elf/core.h \
	tools/elf/debuginfod.c tools/elf/debuginfod.h \
	tools/elf/dwarf.c tools/elf/dwarf.h \
	tools/elf/entries.c tools/elf/entries.h \
	tools/elf/file.c tools/elf/file.h \
	tools/elf/frames.c tools/elf/frames.h \
	tools/elf/likeness.c tools/elf/likeness.h \
	tools/elf/link-map.c tools/elf/link-map.h \
	tools/elf/machine-code.c tools/elf/machine-code.h \
	tools/elf/object.c tools/elf/object.h \
	tools/elf/outline.c tools/elf/outline.h \
	tools/elf/program.c tools/elf/program.h \
	tools/elf/ranges.c tools/elf/ranges.h \
	tools/elf/references.c \
	tools/elf/release.c tools/elf/release.h \
	tools/elf/relocations.c tools/elf/relocations.h \
	tools/elf/resolver.c tools/elf/resolver.h \
	tools/elf/search.c tools/elf/search.h \
	tools/elf/source-path.c tools/elf/source-path.h \
	tools/elf/survey.c tools/elf/survey.h \
	tools/elf/symbols.c tools/elf/symbols.h \
	tools/elf/tables.c tools/elf/tables.h
