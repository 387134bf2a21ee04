// SPDX-License-Identifier: GPL-2.0
#include "engine/check.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "arch/arch.h"
#include "base/memory.h"
#include "engine/kmod/control.h"
#include "engine/machine.h"
#include "symbols/btf.h"
#include "symbols/kallsyms.h"
#include "symbols/unmatched.h"

/*
 * Kernel facilities are known by their symbols, whose names anyone may read. The
 * kernel's configuration is often not installed.
 */
enum facility {
	HAS_FTRACE,
	HAS_DIRECT_CALLS,
	HAS_KPROBES,
	HAS_TRACEPOINTS,
	HAS_MODULES,
	HAS_BPF_TRACING,
	NR_FACILITIES
};

static const char *const facility_symbols[NR_FACILITIES] = {
	[HAS_FTRACE] = "ftrace_set_filter_ip",	    [HAS_DIRECT_CALLS] = "ftrace_find_rec_direct",
	[HAS_KPROBES] = "register_kprobe",	    [HAS_TRACEPOINTS] = "__traceiter_sched_switch",
	[HAS_MODULES] = "register_module_notifier", [HAS_BPF_TRACING] = "tracing_prog_func_proto",
};

/* The type of the core's symbol of that name, or 0 if it has none. */
static char symbol_type(const struct kallsyms *symbols, const char *name)
{
	for (const struct kallsym *symbol = symbols->items;
	     symbol < symbols->items + symbols->count; symbol++)
		if (*symbol->name == *name && !strcmp(symbol->name, name) &&
		    !strcmp(symbol->module, CORE_MODULE))
			return symbol->type;
	return 0;
}

static bool add(struct diagnosis *diagnosis, const char *name, bool present, const char *needed_by,
		const char *remedy)
{
	diagnosis->features[diagnosis->nr_features++] = (struct feature){ name, present, needed_by,
									  present ? NULL : remedy };
	return present;
}

static void check_cpu(struct diagnosis *diagnosis, const struct refusals *refusals)
{
	for (const struct arch_feature *row = arch_running()->features; row->name; row++) {
		if (row->is_present)
			add(diagnosis, row->name, row->is_present(row->name), row->needed_by,
			    row->remedy);
		else if (row->asks_module && diagnosis->kmod)
			add(diagnosis, row->name, !refusals->counter, row->needed_by,
			    refusals->counter);
	}
}

/* Returns whether the kernel has all that this architecture's port requires. */
static bool check_port(struct diagnosis *diagnosis, const struct kallsyms *symbols)
{
	bool usable = true, present;

	for (const struct arch_feature *row = arch_running()->features; row->name; row++) {
		if (!row->symbol)
			continue;
		present = isupper(symbol_type(symbols, row->symbol)) ||
			  (row->required && diagnosis->kmod);
		add(diagnosis, row->name, present, row->needed_by, row->remedy);
		usable &= present || !row->required;
	}
	return usable;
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
static bool check_loading(struct diagnosis *diagnosis, const bool has[NR_FACILITIES],
			  const struct kallsyms *symbols)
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
	usable &= check_port(diagnosis, symbols);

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
		    "use a kernel with CONFIG_DEBUG_INFO_BTF; meanwhile --args needs --source for types");
	add(diagnosis, "bpf", has[HAS_BPF_TRACING], "the BPF engine",
	    "use a kernel with CONFIG_BPF_SYSCALL and CONFIG_BPF_EVENTS");
	add(diagnosis, "ftrace-direct-calls", has[HAS_DIRECT_CALLS], "the BPF engine",
	    arch_running()->bpf_obstacle ?:
		    "use a kernel with CONFIG_DYNAMIC_FTRACE_WITH_DIRECT_CALLS");
}

/* A container may hide the kernel's symbols, but what has just been used is there. */
static void add_proven(bool has[NR_FACILITIES], const struct diagnosis *diagnosis)
{
	if (diagnosis->kmod || diagnosis->bpf)
		has[HAS_FTRACE] = has[HAS_TRACEPOINTS] = true;
	if (diagnosis->kmod)
		has[HAS_KPROBES] = has[HAS_MODULES] = true;
	if (diagnosis->bpf)
		has[HAS_BPF_TRACING] = has[HAS_DIRECT_CALLS] = true;
}

void diagnose(struct diagnosis *diagnosis, const struct refusals *refusals)
{
	bool has[NR_FACILITIES] = {}, loaded = machine_has_module(), common;
	struct kallsyms symbols;

	*diagnosis = (struct diagnosis){ .kmod = !refusals->kmod, .bpf = !refusals->bpf };
	diagnosis->ok = loaded ? diagnosis->kmod : diagnosis->bpf;
	kallsyms_read_proc(&symbols);
	for (int i = 0; i < NR_FACILITIES; i++)
		has[i] = symbol_type(&symbols, facility_symbols[i]);
	add_proven(has, diagnosis);

	check_cpu(diagnosis, refusals);
	common = check_common(diagnosis, has);
	diagnosis->kmod_loadable = check_loading(diagnosis, has, &symbols) && common && !loaded;
	check_module(diagnosis);
	if (loaded)
		add(diagnosis, "kmod-recording", diagnosis->kmod, "the kmod engine",
		    refusals->kmod);
	check_bpf(diagnosis, has);
	add(diagnosis, "bpf-recording", diagnosis->bpf, "the BPF engine", refusals->bpf);
	kallsyms_free(&symbols);
}
