# SPDX-License-Identifier: MIT
# The libraries are linked as programs with -shared: libtool can neither build for two
# architectures at once nor install under a prefix with a space.
# They need no start files, and those that lack CET notes would take ours away.
link_shared = $(CCLD) $(CFLAGS) $(LDFLAGS) -shared -nostartfiles -o $@ \
	-Wl,-z,now,-z,relro,-z,nodelete,-z,defs,-z,noexecstack,--as-needed
link_runtime = $(link_shared) -Wl,-soname,libhotorder.so.0
runtime_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden
libtrace/%: override CFLAGS += $(RUNTIME_CFLAGS)

include_HEADERS = libtrace/hotorder.h
runtimeexecdir = $(libdir)
runtimeexec_PROGRAMS = libtrace/libhotorder.so.0
libtrace_libhotorder_so_0_SOURCES = $(runtime_sources)
libtrace_libhotorder_so_0_CPPFLAGS = $(AM_CPPFLAGS) $(URCU_CFLAGS)
libtrace_libhotorder_so_0_CFLAGS = $(runtime_cflags)
libtrace_libhotorder_so_0_LDADD = $(URCU_LIBS)
libtrace_libhotorder_so_0_LINK = $(link_runtime)

x86_sources = libtrace/assembly.h libtrace/entry/arch/stubs.c libtrace/entry/arch/stubs.h \
	libtrace/entry/arch/long-jumps.c
i386_sources = $(x86_sources) libtrace/entry/arch/i386/atomic.c \
	libtrace/entry/arch/i386/stubs.S
if HOST_I386
libtrace_libhotorder_so_0_SOURCES += $(i386_sources)
endif
if HOST_X86_64
libtrace_libhotorder_so_0_SOURCES += $(x86_sources) libtrace/entry/arch/x86_64/stubs.S

moduleexecdir = $(libdir)/hotorder
moduleexec_PROGRAMS = libtrace/hotorder/libhotorder-clr.so
libtrace_hotorder_libhotorder_clr_so_SOURCES = libtrace/clr/com.h libtrace/clr/hooks.S \
	libtrace/clr/names.c libtrace/clr/names.h libtrace/clr/profiler.c
libtrace_hotorder_libhotorder_clr_so_CFLAGS = $(runtime_cflags)
libtrace_hotorder_libhotorder_clr_so_LDADD = libtrace/libhotorder.so.0
libtrace_hotorder_libhotorder_clr_so_LINK = $(link_shared) -Wl,-rpath,'$$ORIGIN/..'
endif

# link_runtimes DIRECTORY: the names by which the linker and the loader find the runtimes in it.
link_runtimes = $(LN_S) -f libhotorder.so.0 "$(1)/libhotorder.so"

if HOST_X86_64
include libtrace/agent/Makefile.am
endif

if RUNTIME_32
runtime32execdir = $(libdir)/hotorder/i386
runtime32exec_PROGRAMS = libtrace/hotorder/i386/libhotorder.so.0
libtrace_hotorder_i386_libhotorder_so_0_SOURCES = $(runtime_sources) $(i386_sources)
libtrace_hotorder_i386_libhotorder_so_0_CPPFLAGS = $(AM_CPPFLAGS) -DRUNTIME_TO_LIBDIR='"../.."'
libtrace_hotorder_i386_libhotorder_so_0_CFLAGS = $(runtime_cflags) -m32
libtrace_hotorder_i386_libhotorder_so_0_CCASFLAGS = -m32
libtrace_hotorder_i386_libhotorder_so_0_LDADD = -lurcu-cds
libtrace_hotorder_i386_libhotorder_so_0_LINK = $(link_runtime) -m32

# Each process's loader reads hotorder/$LIB/libhotorder.so.0 as the runtime of its own class.
link_runtimes += && $(LN_S) -f libhotorder.so.0 "$(1)/hotorder/i386/libhotorder.so" && \
	$(MKDIR_P) "$(1)/hotorder/$(LOADER_LIB)" "$(1)/hotorder/$(LOADER_LIB_32)" && \
	$(LN_S) -fr "$(1)/libhotorder.so.0" "$(1)/hotorder/$(LOADER_LIB)/" && \
	$(LN_S) -fr "$(1)/hotorder/i386/libhotorder.so.0" "$(1)/hotorder/$(LOADER_LIB_32)/"
endif

# The build tree is laid out as libdir is, with what builds include beside the libraries.
libtrace/libhotorder.so: $(runtimeexec_PROGRAMS) $(runtime32exec_PROGRAMS) $(agent64exec_PROGRAMS)
	$(AM_V_GEN) $(call link_runtimes,libtrace) && $(MKDIR_P) libtrace/include && \
		$(LN_S) -f '$(abs_srcdir)/libtrace/hotorder.h' '$(abs_srcdir)/integration/hotorder.mk' \
			libtrace/include/

all-local: libtrace/libhotorder.so

clean-local:
	rm -rf libtrace/libhotorder.so libtrace/include libtrace/hotorder/lib*/ \
		libtrace/hotorder/i386/libhotorder.so libtrace/hotorder/agent

install-exec-hook:
	$(call link_runtimes,$(DESTDIR)$(libdir))

uninstall-hook:
	rm -rf "$(DESTDIR)$(libdir)/libhotorder.so" "$(DESTDIR)$(libdir)/hotorder"

runtime_sources = \
	libtrace/record-format.h \
	libtrace/stream-format.h \
	libtrace/system-path.h \
	libtrace/sys/base.h \
	libtrace/sys/arena.c libtrace/sys/arena.h \
	libtrace/sys/bus-error.c libtrace/sys/bus-error.h \
	libtrace/sys/filter-code.c libtrace/sys/filter-code.h \
	libtrace/sys/image.c libtrace/sys/image.h \
	libtrace/sys/image-path.c libtrace/sys/image-path.h \
	libtrace/sys/imports.c libtrace/sys/imports.h \
	libtrace/sys/launch.c libtrace/sys/launch.h \
	libtrace/sys/message.c libtrace/sys/message.h \
	libtrace/sys/own-path.c libtrace/sys/own-path.h \
	libtrace/sys/own-stack.c libtrace/sys/own-stack.h \
	libtrace/sys/process.c libtrace/sys/process.h \
	libtrace/sys/seccomp.c libtrace/sys/seccomp.h \
	libtrace/sys/settings.c libtrace/sys/settings.h \
	libtrace/sys/signal-mask.c libtrace/sys/signal-mask.h \
	libtrace/sys/thread-end.c libtrace/sys/thread-end.h \
	libtrace/sys/turn.c libtrace/sys/turn.h \
	libtrace/record/area.c libtrace/record/area.h \
	libtrace/record/index.c libtrace/record/index.h \
	libtrace/record/record.h \
	libtrace/record/record-file.c \
	libtrace/record/record-space.c \
	libtrace/record/registry.c libtrace/record/registry.h \
	libtrace/record/run-file.c libtrace/record/run-file.h \
	libtrace/count/cache-memory.c libtrace/count/cache-memory.h \
	libtrace/count/call.h \
	libtrace/count/call-cache.c libtrace/count/call-cache.h \
	libtrace/count/clock.c libtrace/count/clock.h \
	libtrace/count/early-calls.c libtrace/count/early-calls.h \
	libtrace/count/edge.c libtrace/count/edge.h \
	libtrace/count/gate.c libtrace/count/gate.h \
	libtrace/count/idmap.c libtrace/count/idmap.h \
	libtrace/count/lost-file.c libtrace/count/lost-file.h \
	libtrace/count/module.c libtrace/count/module.h \
	libtrace/count/module-list.c libtrace/count/module-list.h \
	libtrace/count/program.c libtrace/count/program.h \
	libtrace/count/registered.c libtrace/count/registered.h \
	libtrace/count/run.c libtrace/count/run.h \
	libtrace/count/this-thread.h \
	libtrace/count/thread-counters.c libtrace/count/thread-counters.h \
	libtrace/count/uncounted.c libtrace/count/uncounted.h \
	libtrace/count/log/drop.c libtrace/count/log/drop.h \
	libtrace/count/log/log.c libtrace/count/log/log.h \
	libtrace/count/log/nesting.c libtrace/count/log/nesting.h \
	libtrace/count/log/pool.c libtrace/count/log/pool.h \
	libtrace/count/log/thread-name.c libtrace/count/log/thread-name.h \
	libtrace/count/log/ticks.c libtrace/count/log/ticks.h \
	libtrace/count/log/writer.c libtrace/count/log/writer.h \
	libtrace/api/clients.c libtrace/api/clients.h \
	libtrace/api/context.c libtrace/api/context.h \
	libtrace/api/control.c \
	libtrace/api/enumerator.c libtrace/api/enumerator.h \
	libtrace/api/events.c libtrace/api/events.h \
	libtrace/api/functions.c libtrace/api/functions.h \
	libtrace/api/modules.c libtrace/api/modules.h \
	libtrace/api/plugin.c libtrace/api/plugin.h \
	libtrace/api/sort.c libtrace/api/sort.h \
	libtrace/api/symtab.c libtrace/api/symtab.h \
	libtrace/api/threads.c libtrace/api/threads.h \
	libtrace/entry/deep-binding.c libtrace/entry/deep-binding.h \
	libtrace/entry/dispatch.c libtrace/entry/dispatch.h \
	libtrace/entry/finish.c libtrace/entry/finish.h \
	libtrace/entry/hooks.c \
	libtrace/entry/namespaces.c libtrace/entry/namespaces.h \
	libtrace/entry/next.h \
	libtrace/entry/sandbox.c libtrace/entry/sandbox.h \
	libtrace/entry/signals.c \
	libtrace/entry/start.c \
	libtrace/entry/system-calls.c \
	libtrace/entry/wrappers.c
