# SPDX-License-Identifier: GPL-2.0
#
# make install, uninstall and deb.

VERSION := $(shell sed -n 's/^.define XTRACE_RELEASE.*"\(.*\)"/\1/p' uapi/xtrace/netlink.h)
PREFIX ?= /usr/local

prefix_dir = $(DESTDIR)$(PREFIX)
man_dir = $(prefix_dir)/share/man
bash_completion = $(prefix_dir)/share/bash-completion/completions/xtracectl
# Debian's zsh looks for packages' completions in a folder of their own.
ZSH_DIR ?= share/zsh/$(if $(and $(filter /usr,$(PREFIX)),$(wildcard /etc/debian_version)),vendor-completions,site-functions)
zsh_completion = $(prefix_dir)/$(ZSH_DIR)/_xtracectl

# modprobe looks only in /lib/modules. A private prefix gets a tree of its own.
MODULE_DIR ?= $(if $(filter /usr /usr/local,$(PREFIX:/=)),,$(PREFIX))/lib/modules
kernel_release = $(shell cut -d'"' -f2 '$(KDIR)/include/generated/utsrelease.h')
# $(call depmod,RELEASE): a package does this when it is installed, not when it is staged.
depmod = $(if $(DESTDIR)$(filter-out /lib/modules,$(MODULE_DIR)),:,PATH=$$PATH:/usr/sbin:/sbin depmod $(1))

man: xtracectl
	@echo "  MAN     build/man"
	@docs/man/make-pages build/man

install: install-tool $(if $(KDIR),install-module,no-headers)

install-tool: xtracectl man
	install -D -t '$(prefix_dir)/bin' xtracectl
	install -D -m 644 -t '$(prefix_dir)/include/xtrace' uapi/xtrace/*.h
	install -D -t '$(prefix_dir)/lib/xtrace' scripts/xtrace-make
	cp -RLT scripts/xray '$(prefix_dir)/lib/xtrace/xray'
	chmod -R u=rwX,go=rX '$(prefix_dir)/lib/xtrace'
	ln -sf ../lib/xtrace/xtrace-make '$(prefix_dir)/bin'
	install -D -m 644 -t '$(man_dir)/man1' build/man/*.1
	install -D -m 644 -t '$(man_dir)/man5' build/man/*.5
	install -D -m 644 -t '$(man_dir)/man8' build/man/*.8
	install -D -m 644 -t '$(prefix_dir)/share/doc/xtracectl' $(filter-out %/format.md,$(wildcard docs/*.md))
	sed 's|#BINDIR#|$(PREFIX)/bin|' scripts/dist/xtrace-flight.service > build/xtrace-flight.service
	install -D -m 644 -t '$(prefix_dir)/lib/systemd/system' build/xtrace-flight.service
	install -D -m 644 scripts/dist/completion.bash '$(bash_completion)'
	install -D -m 644 scripts/dist/completion.zsh '$(zsh_completion)'

install-module: xtrace.ko
	install -D -m 644 -t '$(DESTDIR)$(MODULE_DIR)/$(kernel_release)/extra' xtrace.ko
	$(call depmod,'$(kernel_release)')

dkms_dir = $(DESTDIR)/usr/src/xtrace-$(VERSION)

install-dkms:
	install -d '$(dkms_dir)'
	cp -R Kbuild common kmod uapi '$(dkms_dir)'
	rm '$(dkms_dir)/kmod/build.mk'
	sed 's/#MODULE_VERSION#/$(VERSION)/' scripts/dist/dkms.conf > '$(dkms_dir)/dkms.conf'
	chmod -R u=rwX,go=rX '$(dkms_dir)'

uninstall:
	rm -f '$(prefix_dir)'/bin/xtracectl '$(prefix_dir)'/bin/xtrace-make
	rm -rf '$(prefix_dir)'/include/xtrace '$(prefix_dir)'/lib/xtrace '$(prefix_dir)'/share/doc/xtracectl
	rm -f '$(man_dir)'/man1/xtrace-make.1 '$(man_dir)'/man5/xtrace.data.5 '$(man_dir)'/man8/xtracectl*.8
	rm -f '$(bash_completion)' '$(zsh_completion)' '$(prefix_dir)/lib/systemd/system/xtrace-flight.service'
	for module in '$(DESTDIR)$(MODULE_DIR)'/*/extra/xtrace.ko; do \
		[ -e "$$module" ] || continue; \
		rm "$$module" && $(call depmod,"$$(basename "$${module%/extra/*}")") || exit; \
	done

deb:
	@scripts/dist/make-deb $(VERSION)

.PHONY: man install install-tool install-module install-dkms uninstall deb
