// SPDX-License-Identifier: GPL-2.0
/* Follows modules as they come and go. A failure here never keeps one from loading. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "compat/module.h"
#include "select/modules.h"
#include "select/probe.h"
#include "select/route.h"
#include "select/rule.h"
#include "select/selection.h"
#include "sled/catalog.h"
#include "sled/patch.h"

/* Returns whether it may have functions to patch. */
static bool add_text(struct module *mod, bool init)
{
	struct object *object;

	if (!module_text_size(mod, init) || xtrace_catalog_find(mod, init))
		return false;
	object = xtrace_catalog_add(mod, init);
	if (!object)
		pr_warn("no room for the functions of %s\n", mod->name);
	return object && xtrace_rules_apply(object);
}

static void remove_text(struct module *mod, bool init)
{
	struct object *object = xtrace_catalog_find(mod, init);
	struct function *function;
	bool planned = false;

	if (!object)
		return;
	WRITE_ONCE(object->gone, true);
	for_each_function_of(function, object) {
		planned |= function->planned;
		if (function->tracee.entry)
			arch_remove_entry(function->text.start, function->tracee.entry);
	}
	/* Both calls free @object, unless a recording's reader still needs its names. */
	if (planned)
		xtrace_selections_shrink();
	else
		xtrace_probes_prune();
}

static void patch_for(const struct module *mod)
{
	struct xtrace_reason why;

	if (xtrace_patch_add(false, &why))
		pr_warn("cannot patch everything with %s loaded: %s\n", mod->name, why.text);
	xtrace_routes_update();
}

static int module_changes(struct notifier_block *block, unsigned long state, void *data)
{
	struct module *mod = data;
	bool wanted = false;

	mutex_lock(&xtrace_mutex);
	switch (state) {
	case MODULE_STATE_COMING:
		wanted = add_text(mod, false);
		wanted |= add_text(mod, true);
		break;
	case MODULE_STATE_LIVE:
		remove_text(mod, true);
		/* xtrace may have been loaded after MODULE_STATE_COMING was sent. */
		wanted = add_text(mod, false);
		break;
	case MODULE_STATE_GOING:
		remove_text(mod, true);
		remove_text(mod, false);
		break;
	}
	if (wanted)
		patch_for(mod);
	mutex_unlock(&xtrace_mutex);
	return NOTIFY_OK;
}

/* After those that rewrite a module's text: static branches, static calls, kprobes. */
static struct notifier_block notifier = {
	.notifier_call = module_changes,
	.priority = -1,
};

/* A module that is live while we hold xtrace_mutex has yet to pass our notifier on its way out. */
int __init xtrace_modules_init(void)
{
	struct list_head *modules = kernel_object(modules);
	int err = register_module_notifier(&notifier);
	struct module *mod;

	if (err)
		return err;

	mutex_lock(&xtrace_mutex);
	mutex_lock(kernel_object(module_mutex));
	list_for_each_entry_reverse(mod, modules, list)
		if (mod->state == MODULE_STATE_LIVE)
			add_text(mod, false);
	mutex_unlock(kernel_object(module_mutex));
	mutex_unlock(&xtrace_mutex);
	return 0;
}

void xtrace_modules_exit(void)
{
	unregister_module_notifier(&notifier);
}
