# SPDX-License-Identifier: MIT
# Function ordering for GNU make 4.3. Set these, and include this file at the end of the makefile:
#
#   HOTORDER_TARGETS   the executables and shared libraries to order, linked by $(CC) or $(CXX)
#   HOTORDER_TRAIN     the shell command that `make hotorder-train` records
#   HOTORDER_PROFILE   the profile to commit
#   HOTORDER_MODE      instrument, no-rebuild or blocks
#   HOTORDER_TOP       the directory to copy for a variant, if the build reaches above this one

HOTORDER_PROFILE ?= hotorder.profile
HOTORDER_MODE ?= instrument
HOTORDER_TOP ?= .

ifndef HOTORDER_TARGETS
$(error set HOTORDER_TARGETS before including hotorder.mk)
endif

hotorder_goal := $(.DEFAULT_GOAL)
hotorder_quote = '$(subst ','\'',$(1))'
hotorder_train = hotorder-train --mode=$(call hotorder_quote,$(HOTORDER_MODE))

ifdef HOTORDER_VARIANT

hotorder_flags := $(shell $(hotorder_train) --cflags -- $(CC))
ifneq ($(.SHELLSTATUS),0)
$(error hotorder cannot build the variant to train)
endif

else

hotorder_flags := -ffunction-sections
hotorder_link = hotorder-link --input=$(call hotorder_quote,$(abspath $(HOTORDER_PROFILE)))
$(HOTORDER_TARGETS): private override CC := $(hotorder_link) $(CC)
$(HOTORDER_TARGETS): private override CXX := $(hotorder_link) $(CXX)
# This keeps the profile out of $^.
$(HOTORDER_TARGETS): private .EXTRA_PREREQS += $(wildcard $(HOTORDER_PROFILE))

ifeq ($(HOTORDER_MODE),blocks)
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

ifeq ($(HOTORDER_MODE),no-rebuild)
hotorder-train: $(hotorder_goal) $(HOTORDER_TARGETS)
else
hotorder_variant = --copy=$(call hotorder_quote,$(HOTORDER_TOP)) --build=$(call hotorder_quote,$(MAKE) \
	-B -f $(firstword $(MAKEFILE_LIST)) HOTORDER_VARIANT=yes $(hotorder_goal) $(HOTORDER_TARGETS))
endif

# A library's module is its SONAME, which may have less of a version than its file, or more.
hotorder_module = $(if $(findstring .so,$(1)),$(firstword $(subst .so, ,$(1))).so*,$(1))

.PHONY: hotorder-train
hotorder-train:
	$(if $(HOTORDER_TRAIN),,$(error set HOTORDER_TRAIN to the command to record))
	$(hotorder_train) $(hotorder_variant) --output=$(call hotorder_quote,$(HOTORDER_PROFILE)) \
		$(foreach name,$(notdir $(HOTORDER_TARGETS)),--module='$(call hotorder_module,$(name))') \
		-- sh -c $(call hotorder_quote,$(HOTORDER_TRAIN))

.DEFAULT_GOAL := $(hotorder_goal)
