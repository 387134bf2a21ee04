// SPDX-License-Identifier: GPL-2.0
#include "engine/check.h"

#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/memory.h"
#include "engine/kmod/control.h"
#include "engine/machine.h"
#include "probe/cpu_features.h"
#include "symbols/btf.h"
#include "symbols/unmatched.h"

#define CLOCK_SOURCES "/sys/devices/system/clocksource/clocksource0/available_clocksource"

/*
 * Kernel facilities are known by their symbols, whose names anyone may read. The
 * kernel's configuration is often not installed.
 */
enum facility {
	HAS_FTRACE,
	HAS_DIRECT_CALLS,
	HAS_KPROBES,
	HAS_DATA_SYMBOLS,
	HAS_RETHOOK,
	HAS_RETURN_THUNKS,
	HAS_TRACEPOINTS,
	HAS_MODULES,
	HAS_BPF_TRACING,
	NR_FACILITIES
};

static const char *const facility_symbols[NR_FACILITIES] = {
	[HAS_FTRACE] = "ftrace_set_filter_ip",
	[HAS_DIRECT_CALLS] = "ftrace_find_rec_direct",
	[HAS_KPROBES] = "register_kprobe",
	[HAS_DATA_SYMBOLS] = "text_mutex",
	[HAS_RETHOOK] = "rethook_hook",
	[HAS_RETURN_THUNKS] = "__x86_return_thunk",
	[HAS_TRACEPOINTS] = "__traceiter_sched_switch",
	[HAS_MODULES] = "register_module_notifier",
	[HAS_BPF_TRACING] = "tracing_prog_func_proto",
};

static void find_facilities(bool has[NR_FACILITIES])
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	char line[1024];

	if (!symbols)
		return;
	while (fgets(line, sizeof(line), symbols)) {
		char *name = strrchr(line, ' ');

		if (!name++)
			continue;
		/* A kernel without return thunks has a local label of that name. */
		if (!strcmp(name - 2, "t __x86_return_thunk\n"))
			continue;
		*strchrnul(name, '\n') = '\0';
		for (int i = 0; i < NR_FACILITIES; i++)
			has[i] |= *name == *facility_symbols[i] &&
				  !strcmp(name, facility_symbols[i]);
	}
	fclose(symbols);
}

static bool add(struct diagnosis *diagnosis, const char *name, bool present, const char *needed_by,
		const char *remedy)
{
	diagnosis->features[diagnosis->nr_features++] = (struct feature){ name, present, needed_by,
									  present ? NULL : remedy };
	return present;
}

static void check_clocks(struct diagnosis *diagnosis)
{
#define CHECK_CPU_FEATURE(bit, name, clocks, remedy)                                            \
	add(diagnosis, name, file_has_word("/proc/cpuinfo", "flags", name),                     \
	    (clocks) & (1U << XTRACE_CLOCK_TSC) ? "the tsc and tscp clocks" : "the tscp clock", \
	    remedy);
	XTRACE_CPU_FEATURES(CHECK_CPU_FEATURE)
#undef CHECK_CPU_FEATURE

	/* The kernel withdraws a clock source that it finds unstable. */
	add(diagnosis, "stable-tsc",
	    file_has_word(CLOCK_SOURCES, "", "tsc") ||
		    file_has_word(CLOCK_SOURCES, "", "tsc-early"),
	    "tsc as the default clock",
	    "the kernel does not trust the TSC, so the slower mono clock is the default");
}

/* Returns whether there is what both engines need. */
static bool check_common(struct diagnosis *diagnosis, const bool has[NR_FACILITIES])
{
	bool usable = add(diagnosis, "root", machine_is_root(), "tracing", ROOT_REMEDY);

	usable &= add(diagnosis, "tracing-allowed", machine_lockdown() != LOCKDOWN_CONFIDENTIALITY,
		      "tracing", "lockdown=confidentiality forbids it; " CONFIDENTIALITY_REMEDY);
	if (has[HAS_FTRACE])
		usable &= add(diagnosis, "ftrace", !machine_has_ftrace_off(), "tracing",
			      "it is switched off; " FTRACE_REMEDY);
	else
		usable &= add(diagnosis, "ftrace", false, "tracing",
			      "use a kernel with CONFIG_FUNCTION_TRACER and CONFIG_DYNAMIC_FTRACE");
	usable &= add(diagnosis, "kernel-version", !machine_is_too_old(), "tracing",
		      "use Linux " OLDEST_KERNEL " or later");
	usable &= add(diagnosis, "tracepoints", has[HAS_TRACEPOINTS], "tracing",
		      "use a kernel with CONFIG_TRACEPOINTS");
	return usable;
}

/* Returns whether the module could be loaded. */
static bool check_loading(struct diagnosis *diagnosis, const bool has[NR_FACILITIES])
{
	static char headers[256], remedy[256];
	bool usable, locked = machine_lockdown() != LOCKDOWN_NONE;
	struct utsname kernel;

	usable = add(
		diagnosis, "loadable-modules",
		has[HAS_MODULES] && !file_has_word("/proc/sys/kernel/modules_disabled", "", "1"),
		"loading the module",
		"use a kernel with CONFIG_MODULES, and load xtrace before kernel.modules_disabled is set");
	usable &= add(diagnosis, "unsigned-modules", !machine_needs_signing(), "loading the module",
		      locked ? "lockdown demands signing: " SIGNING_REMEDY ", or use --engine bpf" :
			       "module.sig_enforce demands signing: " SIGNING_REMEDY);
	usable &= add(diagnosis, "kprobes", has[HAS_KPROBES], "the module",
		      "use a kernel with CONFIG_KPROBES");
	usable &= add(diagnosis, "kallsyms-all", has[HAS_DATA_SYMBOLS], "the module",
		      "use a kernel with CONFIG_KALLSYMS_ALL");
	usable &= add(diagnosis, "rethook", has[HAS_RETHOOK], "the module",
		      "use a kernel with CONFIG_RETHOOK");
	add(diagnosis, "return-thunks", has[HAS_RETURN_THUNKS], "the module's fast exits",
	    "without CONFIG_MITIGATION_RETHUNK (CONFIG_RETHUNK before 6.9) every call is closed by "
	    "a return hook, which costs several times as much");

	uname(&kernel);
	snprintf(headers, sizeof(headers), "/lib/modules/%s/build/Makefile", kernel.release);
	snprintf(remedy, sizeof(remedy), "install linux-headers-%s", kernel.release);
	return (add(diagnosis, "headers", !access(headers, F_OK), "building the module", remedy) ||
		module_is_installed(&(struct pattern){ .module = "xtrace" })) &&
	       usable;
}

static void check_module(struct diagnosis *diagnosis)
{
	static char remedy[256];
	struct module_status status;
	const char *refusal;

	if (!add(diagnosis, "module", machine_has_module(), "the kmod engine",
		 machine_module_remedy()))
		return;
	refusal = control_try_status(&status);
	if (refusal) {
		add(diagnosis, "module-access", false, "the kmod engine", refusal);
		return;
	}
	snprintf(remedy, sizeof(remedy),
		 "the module is version %s, and xtracectl " XTRACE_RELEASE "; " RELEASE_REMEDY,
		 status.release);
	add(diagnosis, "module-version", !strcmp(status.release, XTRACE_RELEASE), "the kmod engine",
	    remedy);
	add(diagnosis, "device", !access(XTRACE_DEVICE, F_OK), "the kmod engine",
	    XTRACE_DEVICE " is missing; mount devtmpfs, or pass it into the container");
}

static void check_bpf(struct diagnosis *diagnosis, const bool has[NR_FACILITIES])
{
	bool has_btf = btf_of_module(CORE_MODULE);

	add(diagnosis, "btf", has_btf, "the BPF engine, and typed --args",
	    btf_problem() ?:
		    "use a kernel with CONFIG_DEBUG_INFO_BTF; --args shows raw registers meanwhile");
	add(diagnosis, "bpf", has[HAS_BPF_TRACING], "the BPF engine",
	    "use a kernel with CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS");
	add(diagnosis, "ftrace-direct-calls", has[HAS_DIRECT_CALLS], "the BPF engine",
	    "use a kernel with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS");
}

/* A container may hide the kernel's symbols, but what has just been used is there. */
static void add_proven(bool has[NR_FACILITIES], const struct diagnosis *diagnosis)
{
	if (diagnosis->kmod || diagnosis->bpf)
		has[HAS_FTRACE] = has[HAS_TRACEPOINTS] = true;
	if (diagnosis->kmod)
		has[HAS_KPROBES] = has[HAS_DATA_SYMBOLS] = has[HAS_RETHOOK] = has[HAS_MODULES] =
			true;
	if (diagnosis->bpf)
		has[HAS_BPF_TRACING] = has[HAS_DIRECT_CALLS] = true;
}

void diagnose(struct diagnosis *diagnosis, const char *kmod_refusal, const char *bpf_refusal)
{
	bool has[NR_FACILITIES] = {}, loaded = machine_has_module(), common;

	*diagnosis = (struct diagnosis){ .kmod = !kmod_refusal, .bpf = !bpf_refusal };
	diagnosis->ok = loaded ? diagnosis->kmod : diagnosis->bpf;
	find_facilities(has);
	add_proven(has, diagnosis);

	check_clocks(diagnosis);
	common = check_common(diagnosis, has);
	diagnosis->kmod_loadable = check_loading(diagnosis, has) && common && !loaded;
	check_module(diagnosis);
	if (loaded)
		add(diagnosis, "kmod-recording", diagnosis->kmod, "the kmod engine", kmod_refusal);
	check_bpf(diagnosis, has);
	add(diagnosis, "bpf-recording", diagnosis->bpf, "the BPF engine", bpf_refusal);
}
