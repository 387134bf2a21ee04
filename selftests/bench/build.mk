# SPDX-License-Identifier: GPL-2.0
#
# make bench [ROWS='call native'] [ARCH=arm64] [KERNELS=6.12] [TRACERS='xtrace function_graph']

bench_arch := $(filter arm%,$(ARCH))
BENCH_KERNELS := $(addprefix $(bench_arch:=-),$(or $(KERNELS),$(if $(bench_arch),6.12,7.3 6.12 6.1)))
BENCH_CFLAGS := -O2 -g -D_GNU_SOURCE $(TOOL_CFLAGS)
BENCH_PROGRAMS := $(addprefix build/bench/,workload stopwatch bpf-ring native-xray native-xtrace repeat)

bench:
	@scripts/deps bench build fetch guest test
	@+env -u ARCH -u MAKEFLAGS $(MAKE) -j$$(nproc) --no-print-directory bench-build KERNELS='$(BENCH_KERNELS)'
	@$(if $(bench_arch),env -u ARCH -u MAKEFLAGS scripts/cross-make $(bench_arch) -j$$(nproc) bench-guest)
	@env -u ARCH -u MAKEFLAGS selftests/bench/run -k '$(BENCH_KERNELS)' $(if $(TRACERS),-t '$(TRACERS)') $(ROWS)

bench-guest: xtracectl helpers $(addprefix build/bench/,workload stopwatch bpf-ring)
bench-build: bench-guest $(BENCH_PROGRAMS) \
	$(foreach kernel,$(BENCH_KERNELS),$(addprefix build/$(kernel)/,xtrace.ko subjects xray))

# Static, so that a recording of one holds little besides its loop.
build/bench/workload build/bench/stopwatch: build/bench/%: selftests/bench/%.c
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@$(CC) $(BENCH_CFLAGS) -static -o $@ $<

build/bench/repeat: build/tool/selftests/bench/repeat.o build/tool/library.a
	$(call link-test,$(CC))

build/bench/ring.skel.h: selftests/bench/peers/ring.bpf.c
	@echo "  BPF     $<"
	@mkdir -p $(@D)
	@clang-19 -target bpf -O2 -g -Wall -idirafter /usr/include/x86_64-linux-gnu -c -o $(@D)/ring.bpf.o $<
	@PATH=$$PATH:/usr/sbin bpftool gen skeleton $(@D)/ring.bpf.o > $@

build/bench/bpf-ring: selftests/bench/peers/bpf-ring.c build/bench/ring.skel.h
	@echo "  CC      $<"
	@$(CC) $(BENCH_CFLAGS) -isystem $(@D) -o $@ $< -lbpf

build/bench/native-xray: $(addprefix selftests/bench/native/,xray.c timing.c timing.h)
	@echo "  CC      $<"
	@mkdir -p $(@D)
	@clang-19 $(BENCH_CFLAGS) -fxray-instrument -fxray-instruction-threshold=1000000 -fxray-ignore-loops \
		-o $@ $(filter %.c,$^) -lm -lstdc++

# native/kernel.h takes the place of all that it includes.
build/bench/trampoline.o: kmod/arch/x86/trampoline.S kmod/arch/x86/trampoline.h kmod/arch/lanes.h \
			  kmod/arch/cursor.h kmod/arch/directory.h selftests/bench/native/kernel.h
	@echo "  AS      $<"
	@mkdir -p $(@D)
	@sed '/^#include/d' $< | $(CC) -D__ASSEMBLY__ -Ikmod -Iuapi -include $(lastword $^) \
		-Wa,--noexecstack -x assembler-with-cpp -c -o $@ -

build/bench/native-xtrace: $(addprefix selftests/bench/native/,xtrace.c timing.c timing.h) build/bench/trampoline.o
	@echo "  CC      $<"
	@$(CC) $(BENCH_CFLAGS) -Ikmod -Iuapi -no-pie -Wl,--defsym=xtrace_directory=low_directory+0x40000 \
		$(foreach way,values_entry values_exit values_tail clocked_event lone_event,-Wl,--defsym=xtrace_$(way)=0) \
		-o $@ $(filter-out %.h,$^) -lm

.PHONY: bench bench-build bench-guest
