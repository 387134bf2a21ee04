# SPDX-License-Identifier: GPL-2.0
#
# Kbuild writes its objects beside the sources, so each kernel's build gets a
# tree of links to them.

# $(call build-module,HEADERS,DIRECTORY) leaves DIRECTORY/xtrace.ko.
define build-module
	@mkdir -p $(2) && find $(2) -xtype l -delete
	@cp -rsf $(addprefix $(CURDIR)/,Kbuild common kmod uapi) $(2)
	@+$(MAKE) --no-print-directory -C $(1) M=$(abspath $(2)) $(KBUILD_OPTIONS) modules
endef

module_dir := build/kmod/$(shell realpath -m '$(KDIR)/' | cksum | cut -d' ' -f1)

xtrace.ko: FORCE
	$(call build-module,$(KDIR),$(module_dir))
	@cp $(module_dir)/xtrace.ko $@

# For a kernel that scripts/fetch knows: build/6.12/xtrace.ko
build/%/xtrace.ko: FORCE
	$(call build-module,$$(scripts/fetch $*)/build,build/$*/kmod)
	@cp build/$*/kmod/xtrace.ko $@
