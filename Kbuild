# SPDX-License-Identifier: GPL-2.0

obj-m := xtrace.o

xtrace-y := $(addprefix kmod/, \
	compat/symbols.o \
	$(addprefix arch/x86/, trampoline.o pool.o lanes.o cpu.o frame.o branch.o stub.o site.o) \
	ring/area.o ring/ring.o \
	$(addprefix sled/, symtab.o refusal.o xray.o object.o catalog.o plan.o entry.o \
		pin.o patch.o) \
	$(addprefix recording/, buffers.o filter.o watch.o tracepoints.o wakeup.o capture.o hook.o \
		cost.o census.o log.o trigger.o calibrate.o route.o settle.o rule.o selection.o \
		modules.o sample.o budget.o oops.o clock.o suspend.o recording.o) \
	$(addprefix control/, device.o describe.o request.o netlink.o) \
	main.o)

ccflags-y := -I$(src)/kmod -I$(src)/uapi -I$(src) -I$(obj)
asflags-y := $(ccflags-y)

# Nothing that runs inside a traced call may be traced itself.
ccflags-remove-y := $(CC_FLAGS_FTRACE)
KCOV_INSTRUMENT := n

# Kernels are told apart by what compiles, because backports make versions lie.
# probe/kernel/name.c has one form of an interface under HAVE_NAME, and the other without.
# If neither compiles, the kernel is one that xtrace does not know.
features := $(patsubst %.c,$(obj)/probe/kernel/%.h,$(notdir $(wildcard $(src)/probe/kernel/*.c)))
clean-files := probe/features.h probe/kernel/*.h

quiet_cmd_probe = PROBE   $*
      cmd_probe = macro=HAVE_$$(echo $* | tr a-z A-Z);					\
		  if with=$$($(CC) $(c_flags) -D$$macro -fsyntax-only $< 2>&1); then	\
			echo "$(pound)define $$macro" > $@;				\
		  elif without=$$($(CC) $(c_flags) -fsyntax-only $< 2>&1); then		\
			: > $@;								\
		  else									\
			printf '%s\n' "With $$macro:" "$$with" "Without it:" "$$without"	\
				"xtrace: probe/kernel/$*.c compiles in neither form" >&2;	\
			exit 1;								\
		  fi

$(obj)/probe/kernel/%.h: $(src)/probe/kernel/%.c $(objtree)/include/generated/autoconf.h
	$(call cmd,probe)

$(obj)/probe/features.h: $(features)
	$(Q)cat $^ > $@

$(addprefix $(obj)/,$(xtrace-y)): $(obj)/probe/features.h
