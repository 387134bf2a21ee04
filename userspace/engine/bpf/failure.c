// SPDX-License-Identifier: GPL-2.0
#include "engine/bpf/failure.h"

#include <bpf/libbpf.h>
#include <errno.h>
#include <string.h>

#include "engine/machine.h"
#include "engine/spare.h"
#include "symbols/btf.h"

static FILE *warnings;
static char *warnings_text;
static size_t warnings_size;

__attribute__((format(printf, 2, 0))) static int keep(enum libbpf_print_level level,
						      const char *format, va_list arguments)
{
	return level == LIBBPF_WARN && warnings ? vfprintf(warnings, format, arguments) : 0;
}

void bpf_keep_warnings(void)
{
	if (!warnings)
		warnings = open_memstream(&warnings_text, &warnings_size);
	libbpf_set_print(keep);
}

void bpf_die(const char *action)
{
	int error = errno;

	if (error == EPERM)
		die("cannot %s: %s; confidentiality lockdown, a seccomp filter or a security module forbids BPF tracing here",
		    action, strerror(error));
	if (error == ENOMEM)
		die("cannot %s: it needs more than %s; give a smaller -m", action,
		    spare_memory_name(spare_memory()));
	if (!btf_of_module(CORE_MODULE) && btf_problem())
		die("the BPF engine needs the kernel's BTF, and %s; " GET_THE_MODULE,
		    btf_problem());
	if (!btf_of_module(CORE_MODULE))
		die("the BPF engine needs the kernel's BTF, and there is none in " BTF_DIRECTORY
		    " (CONFIG_DEBUG_INFO_BTF); " GET_THE_MODULE);
	if (warnings && !fflush(warnings))
		fputs(warnings_text, stderr);
	die("cannot %s: %s; %s" GET_THE_MODULE, action, strerror(error),
	    machine_is_too_old() ? "the BPF engine needs Linux " OLDEST_KERNEL
				   " or later, or else " :
				   "");
}
