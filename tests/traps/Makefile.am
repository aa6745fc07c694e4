# SPDX-License-Identifier: MIT
tools_libcore_a_SOURCES += \
	tools/cmd/record-traps.c tools/cmd/record-traps.h \
	tools/cmd/splitting.c tools/cmd/splitting.h \
	tools/elf/block-map.c tools/elf/block-map.h \
	tools/elf/entries.c tools/elf/entries.h \
	tools/elf/sites.c tools/elf/sites.h \
	tools/output/clang-blocks.c tools/output/clang-blocks.h \
	tools/trace/catalog.c tools/trace/catalog.h \
	tools/trace/family.c tools/trace/family.h \
	tools/trace/keeper.c tools/trace/keeper.h \
	tools/trace/process-info.c tools/trace/process-info.h \
	tools/trace/refusal.c tools/trace/refusal.h \
	tools/trace/sigtrap.c tools/trace/sigtrap.h \
	tools/trace/space.c tools/trace/space.h \
	tools/trace/stops.c \
	tools/trace/tally.c tools/trace/tally.h \
	tools/trace/trapper.c tools/trace/trapper.h

EXTRA_DIST += tests/traps/common.bash tests/traps/programs
trap_tests = \
	tests/traps/attach-100.sh \
	tests/traps/attach-killed.sh \
	tests/traps/attach.sh \
	tests/traps/blocks.sh \
	tests/traps/commands.sh \
	tests/traps/data.sh \
	tests/traps/hazards.sh \
	tests/traps/intervals.sh \
	tests/traps/kinds.sh \
	tests/traps/lifetime.sh \
	tests/traps/modules.sh \
	tests/traps/refusals.sh \
	tests/traps/rust.sh \
	tests/traps/sigtrap.sh \
	tests/traps/together.sh \
	tests/traps/unprivileged.sh
