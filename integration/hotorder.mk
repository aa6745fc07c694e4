# SPDX-License-Identifier: MIT
# Function ordering for GNU make 4.3. Set these, and include this file at the end of the makefile:
#
#   HOTORDER_TARGETS      the executables and shared libraries to order, linked by $(CC) or $(CXX)
#   HOTORDER_TRAIN        the shell command that `make hotorder-train` records
#   HOTORDER_TRAIN_FLAGS  options for hotorder-train, such as --traps
#   HOTORDER_PROFILE      the profile to commit
#   HOTORDER_MODE         no-rebuild (the default on x86-64), instrument or blocks
#   HOTORDER_PACK         yes, to pack relocations too; the targets then need glibc 2.36
#   HOTORDER_TOP          the directory to copy for a variant, if the build reaches above this one

HOTORDER_PROFILE ?= hotorder.profile
HOTORDER_TOP ?= .

ifndef HOTORDER_TARGETS
$(error set HOTORDER_TARGETS before including hotorder.mk)
endif

ifneq ($(filter-out yes no,$(HOTORDER_PACK)),)
$(error HOTORDER_PACK is "$(HOTORDER_PACK)"; use yes or no)
endif

hotorder_goal := $(.DEFAULT_GOAL)
hotorder_mode := $(or $(HOTORDER_MODE),$(shell hotorder-train --default-mode -- $(CC)))
hotorder_quote = '$(subst ','\'',$(1))'
hotorder_train = hotorder-train --mode=$(call hotorder_quote,$(hotorder_mode))

ifdef HOTORDER_VARIANT

hotorder_flags := $(shell $(hotorder_train) --cflags -- $(CC))
ifneq ($(.SHELLSTATUS),0)
$(error hotorder cannot build the variant to train)
endif

else

hotorder_flags := -ffunction-sections
hotorder_link = hotorder-link --input=$(call hotorder_quote,$(abspath $(HOTORDER_PROFILE)))
hotorder_link += $(if $(filter yes,$(HOTORDER_PACK)),--pack-relocations)
$(HOTORDER_TARGETS): private override CC := $(hotorder_link) $(CC)
$(HOTORDER_TARGETS): private override CXX := $(hotorder_link) $(CXX)
# This keeps the profile out of $^.
$(HOTORDER_TARGETS): private .EXTRA_PREREQS += $(wildcard $(HOTORDER_PROFILE))

ifeq ($(hotorder_mode),blocks)
hotorder_list := $(shell $(hotorder_link) --block-list=.hotorder-blocks -- $(CC) && \
	find . -maxdepth 1 -name .hotorder-blocks)
ifdef hotorder_list
hotorder_flags += -fbasic-block-address-map \
	-fbasic-block-sections=list=$(call hotorder_quote,$(CURDIR)/.hotorder-blocks)
endif
# Objects that do not exist yet will be compiled anyway.
$(shell find . -name '*.o' ! -path '*[][ :;%=*?]*'): $(wildcard $(HOTORDER_PROFILE))
endif

endif

override CFLAGS += $(hotorder_flags)
override CXXFLAGS += $(hotorder_flags)

ifeq ($(hotorder_mode),no-rebuild)
hotorder-train: $(hotorder_goal) $(HOTORDER_TARGETS)
else
hotorder_variant = --copy=$(call hotorder_quote,$(HOTORDER_TOP)) --build=$(call hotorder_quote,$(MAKE) \
	-B -f $(firstword $(MAKEFILE_LIST)) HOTORDER_VARIANT=yes $(hotorder_goal) $(HOTORDER_TARGETS))
endif

.PHONY: hotorder-train
hotorder-train:
	$(if $(HOTORDER_TRAIN),,$(error set HOTORDER_TRAIN to the command to record))
	$(hotorder_train) $(hotorder_variant) --output=$(call hotorder_quote,$(HOTORDER_PROFILE)) \
		$(HOTORDER_TRAIN_FLAGS) -- sh -c $(call hotorder_quote,$(HOTORDER_TRAIN))

.DEFAULT_GOAL := $(hotorder_goal)
