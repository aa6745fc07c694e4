# SPDX-License-Identifier: MIT
# The agent needs no libc, so any x86-64 toolchain builds it for both word sizes.
agent_sources = \
	libtrace/board-format.h libtrace/plan-format.h \
	libtrace/agent/agent.c libtrace/agent/agent.h \
	libtrace/agent/ask.c libtrace/agent/ask.h \
	libtrace/agent/image.c libtrace/agent/image.h \
	libtrace/agent/loader.c libtrace/agent/loader.h \
	libtrace/agent/proc.c libtrace/agent/proc.h \
	libtrace/agent/module.c libtrace/agent/module.h \
	$(agent_system_sources)
agent_system_sources = libtrace/agent/call.S libtrace/agent/system.c libtrace/agent/system.h
front_sources = libtrace/agent/front.c $(agent_system_sources)
agent_cflags = $(runtime_cflags) -ffreestanding
link_agent = $(CCLD) $(CFLAGS) $(LDFLAGS) -shared -nostdlib -o $@ -Wl,-z,now,-z,relro,-z,noexecstack
# $ORIGIN in a needed name spares the search, which LD_LIBRARY_PATH could lead astray.
agent_soname = -Wl,-soname,'$$ORIGIN/libhotorder-agent.so'

agent64execdir = $(libdir)/hotorder/agent/x86_64
agent64exec_PROGRAMS = libtrace/hotorder/agent/x86_64/libhotorder-agent.so \
	libtrace/hotorder/agent/x86_64/libhotorder-front.so
libtrace_hotorder_agent_x86_64_libhotorder_agent_so_SOURCES = $(agent_sources)
libtrace_hotorder_agent_x86_64_libhotorder_agent_so_CFLAGS = $(agent_cflags)
libtrace_hotorder_agent_x86_64_libhotorder_agent_so_LINK = $(link_agent) $(agent_soname)
libtrace_hotorder_agent_x86_64_libhotorder_front_so_SOURCES = $(front_sources)
libtrace_hotorder_agent_x86_64_libhotorder_front_so_CFLAGS = $(agent_cflags)
libtrace_hotorder_agent_x86_64_libhotorder_front_so_LDADD = \
	libtrace/hotorder/agent/x86_64/libhotorder-agent.so
libtrace_hotorder_agent_x86_64_libhotorder_front_so_LINK = $(link_agent)

agent32execdir = $(libdir)/hotorder/agent/i686
agent32exec_PROGRAMS = libtrace/hotorder/agent/i686/libhotorder-agent.so \
	libtrace/hotorder/agent/i686/libhotorder-front.so
libtrace_hotorder_agent_i686_libhotorder_agent_so_SOURCES = $(agent_sources)
libtrace_hotorder_agent_i686_libhotorder_agent_so_CFLAGS = $(agent_cflags) -m32
libtrace_hotorder_agent_i686_libhotorder_agent_so_CCASFLAGS = -m32
libtrace_hotorder_agent_i686_libhotorder_agent_so_LINK = $(link_agent) -m32 $(agent_soname)
libtrace_hotorder_agent_i686_libhotorder_front_so_SOURCES = $(front_sources)
libtrace_hotorder_agent_i686_libhotorder_front_so_CFLAGS = $(agent_cflags) -m32
libtrace_hotorder_agent_i686_libhotorder_front_so_CCASFLAGS = -m32
libtrace_hotorder_agent_i686_libhotorder_front_so_LDADD = \
	libtrace/hotorder/agent/i686/libhotorder-agent.so
libtrace_hotorder_agent_i686_libhotorder_front_so_LINK = $(link_agent) -m32

# Each process's loader reads $PLATFORM as one of these. musl's finds no such file, and goes on.
link_runtimes += && $(LN_S) -fn x86_64 "$(1)/hotorder/agent/haswell" && \
	$(LN_S) -fn x86_64 "$(1)/hotorder/agent/xeon_phi" && \
	$(LN_S) -fn i686 "$(1)/hotorder/agent/i586"
