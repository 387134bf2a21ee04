// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/printk.h>
#include <linux/string.h>

#include "compat/symbols.h"

KERNEL_FUNCTIONS(DEFINE_FUNCTION)
KERNEL_SYMBOLS(DEFINE_SYMBOL)
KERNEL_DATA_SYMBOLS(DEFINE_SYMBOL)
KERNEL_OPTIONAL_SYMBOLS(DEFINE_SYMBOL)

static const struct private_symbol symbols[] __initconst = {
	KERNEL_FUNCTIONS(REQUIRED_SYMBOL)
	KERNEL_SYMBOLS(REQUIRED_SYMBOL)
	KERNEL_DATA_SYMBOLS(DATA_SYMBOL)
	KERNEL_OPTIONAL_SYMBOLS(OPTIONAL_SYMBOL)
	{}
};

static int __init fill_in(const struct private_symbol *symbol, const char *name,
			  unsigned long address)
{
	for (; symbol->name; symbol++) {
		if (name[0] != symbol->name[0] || name[2] != symbol->name[2] ||
		    strcmp(name, symbol->name))
			continue;
		if (*symbol->address) {
			pr_err("this kernel has two symbols called %s\n", name);
			return -ENOTUNIQ;
		}
		*symbol->address = address;
	}
	return 0;
}

static int __init match_symbol(KALLSYMS_CALLBACK(more, name, address))
{
	if (!name[0])
		return 0;
	return fill_in(symbols, name, address) ?: fill_in(more, name, address);
}

/* A kprobe that is never armed is the one exported way from a name to an address. */
static int __init find_kallsyms(void)
{
	struct kprobe kprobe = {
		.symbol_name = "kallsyms_on_each_symbol",
		.flags = KPROBE_FLAG_DISABLED,
	};
	int err = register_kprobe(&kprobe);

	if (err) {
		pr_err("cannot find %s with a kprobe: %pe\n", kprobe.symbol_name, ERR_PTR(err));
		return err;
	}
	__static_call_update(&STATIC_CALL_KEY(xtrace_kallsyms_on_each_symbol),
			     STATIC_CALL_TRAMP_ADDR(xtrace_kallsyms_on_each_symbol), kprobe.addr);
	unregister_kprobe(&kprobe);
	return 0;
}

static int __init check_found(const struct private_symbol *symbol)
{
	for (; symbol->name; symbol++) {
		if (!*symbol->address && !symbol->optional) {
			pr_err("this kernel has no symbol called %s\n", symbol->name);
			return -ENOENT;
		}
	}
	return 0;
}

/* Finds the symbols of symbols.h, and those of @more, in one walk through kallsyms. */
int __init xtrace_symbols_resolve(const struct private_symbol *more)
{
	int err = find_kallsyms();

	if (err)
		return err;
	err = kernel_call(kallsyms_on_each_symbol)(match_symbol, (void *)more);
	if (err)
		return err;
	err = check_found(symbols) ?: check_found(more);
	if (err)
		return err;

	KERNEL_FUNCTIONS(BIND_FUNCTION)
	return 0;
}
