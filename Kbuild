# SPDX-License-Identifier: GPL-2.0

port := kmod/arch/$(SRCARCH)
ifeq ($(wildcard $(src)/$(port)/port.mk),)
$(error xtrace has no port to $(SRCARCH))
endif
# Sets port-objects, and port-helpers to the objects outside its folder that only some ports use.
include $(src)/$(port)/port.mk

obj-m := xtrace.o

xtrace-y := $(addprefix kmod/, \
	base/locks.o compat/symbols.o \
	$(addprefix arch/, lanes.o directory.o stubs.o hooks.o) \
	$(addprefix arch/$(SRCARCH)/, $(port-objects)) $(port-helpers) \
	$(addprefix ring/, area.o ring.o setup.o) \
	$(addprefix log/, tables.o filter.o task.o wakeup.o others.o watch.o census.o memory.o \
		capture.o plan.o charge.o trigger.o neighbour.o quick.o log.o lone.o events.o \
		tracepoint.o oops.o) \
	$(addprefix sled/, symtab.o refusal.o xray.o object.o lookup.o catalog.o plan.o ftrace.o \
		entry.o pin.o patch.o) \
	$(addprefix select/, probe.o route.o settle.o rule.o plan.o check.o selection.o modules.o) \
	$(addprefix recording/, watch.o buffers.o filter.o cgroup.o tracepoints.o logged.o \
		clock.o calibrate.o sample.o census.o budget.o trigger.o oops.o suspend.o \
		recording.o) \
	$(addprefix control/, device.o describe.o request.o netlink.o) \
	main.o)

ccflags-y := -I$(src)/kmod -I$(src)/$(port) -I$(src)/uapi -I$(src) -I$(obj)
asflags-y := $(ccflags-y)

# Nothing that runs inside a traced call may be traced itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
KCOV_INSTRUMENT := n

# Kernels are told apart by what compiles, because backports make versions lie. A feature test,
# feature/name.c, has one form of an interface under HAVE_NAME, and the other without.
# If neither compiles, the kernel is one that xtrace does not know.
feature-tests := $(wildcard $(src)/kmod/compat/feature/*.c $(src)/$(port)/feature/*.c)
features := $(patsubst $(src)/%.c,$(obj)/%.found,$(feature-tests))
clean-files := features.found kmod/compat/feature/*.found $(port)/feature/*.found

quiet_cmd_feature = FEATURE $(*F)
      cmd_feature = macro=HAVE_$$(echo $(*F) | tr a-z A-Z); mkdir -p $(@D);		\
		  if with=$$($(CC) $(c_flags) -D$$macro -fsyntax-only $< 2>&1); then	\
			echo "$(pound)define $$macro" > $@;				\
		  elif without=$$($(CC) $(c_flags) -fsyntax-only $< 2>&1); then		\
			: > $@;								\
		  else									\
			printf '%s\n' "With $$macro:" "$$with" "Without it:" "$$without"	\
				"xtrace: $*.c compiles in neither form" >&2;		\
			exit 1;								\
		  fi

$(features): $(obj)/%.found: $(src)/%.c $(objtree)/include/generated/autoconf.h
	$(call cmd,feature)

$(obj)/features.found: $(features)
	$(Q)cat $^ > $@

$(addprefix $(obj)/,$(xtrace-y)): $(obj)/features.found
