// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/printk.h>
#include <linux/string.h>

#include "compat/symbols.h"

#define DEFINE_KERNEL_CALL(name) DEFINE_STATIC_CALL_NULL(xtrace_##name, name);
KERNEL_FUNCTIONS(DEFINE_KERNEL_CALL)

unsigned long kernel_symbols[NR_KERNEL_SYMBOLS] __ro_after_init;

#define SYMBOL_NAME(name) __stringify(name),
static const char *const names[] __initconst = {
	KERNEL_FUNCTIONS(SYMBOL_NAME)
	KERNEL_SYMBOLS(SYMBOL_NAME)
	OPTIONAL_SYMBOLS(SYMBOL_NAME)
};

#define BIND_KERNEL_CALL(name)								\
	__static_call_update(&STATIC_CALL_KEY(xtrace_##name),				\
			     STATIC_CALL_TRAMP_ADDR(xtrace_##name),			\
			     (void *)kernel_symbols[SYMBOL_##name]);

static int __init match_symbol(KALLSYMS_CALLBACK(data, name, address))
{
	unsigned int i;

	if (!name[0])
		return 0;

	for (i = 0; i < NR_KERNEL_SYMBOLS; i++) {
		if (name[0] != names[i][0] || name[2] != names[i][2] || strcmp(name, names[i]))
			continue;
		if (kernel_symbols[i]) {
			pr_err("this kernel has two symbols called %s\n", name);
			return -ENOTUNIQ;
		}
		kernel_symbols[i] = address;
	}
	return 0;
}

/* A kprobe that is never armed is the one exported way from a name to an address. */
static int __init find_kallsyms(void)
{
	struct kprobe probe = {
		.symbol_name = "kallsyms_on_each_symbol",
		.flags = KPROBE_FLAG_DISABLED,
	};
	int err = register_kprobe(&probe);

	if (err) {
		pr_err("cannot find %s with a kprobe: %pe\n", probe.symbol_name, ERR_PTR(err));
		return err;
	}
	__static_call_update(&STATIC_CALL_KEY(xtrace_kallsyms_on_each_symbol),
			     STATIC_CALL_TRAMP_ADDR(xtrace_kallsyms_on_each_symbol), probe.addr);
	unregister_kprobe(&probe);
	return 0;
}

int __init symbols_resolve(void)
{
	unsigned int i;
	int err;

	err = find_kallsyms() ?: kernel_call(kallsyms_on_each_symbol)(match_symbol, NULL);
	if (err)
		return err;

	for (i = 0; i < NR_REQUIRED_SYMBOLS; i++) {
		if (!kernel_symbols[i]) {
			pr_err("this kernel has no symbol called %s\n", names[i]);
			return -ENOENT;
		}
	}
	KERNEL_FUNCTIONS(BIND_KERNEL_CALL)
	return 0;
}
