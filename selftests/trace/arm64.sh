# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0
#
# What is particular to arm64: the range of a branch, the unwinder, tags and the hypervisor.
. "$root/selftests/lib/trace.sh"

address_of()
{
	echo "0x$(grep -m1 -E " $1(\s|\$)" /proc/kallsyms | cut -d' ' -f1)"
}

text_of()
{
	cat "/sys/module/$1/sections/.text"
}

first_island()
{
	sysctl -q kernel.kptr_restrict=1
	grep -m1 -oP '^0x\w+(?=.*island)' /proc/vmallocinfo
	sysctl -q kernel.kptr_restrict=0
}

fill_around()
{
	load_subject spacer "address=$(address_of __get_vm_area_caller)"
	defer act spacer clear
	act spacer "fill 1 $(printf %u "$1")"
}

# load_beyond ADDRESS: subject, out of a branch's range. A module's init text leaves a hole behind.
load_beyond()
{
	local distance=0

	while ((distance * distance < (130 << 20) ** 2)); do
		unload_subject
		fill_around "$1"
		load_subject
		distance=$(($(text_of subject) - $1))
	done
	defer unload_subject
}

test_the_guest_is_what_it_is_here_for()
{
	local features

	features=$(grep -m1 ^Features /proc/cpuinfo)
	if [[ $machine == armv8.0 ]]; then
		[[ $features != *atomics* && $features != *paca* ]]
	else
		[[ $features == *atomics*paca* ]]
		[[ $kernel == debug || $features == *bti* ]]
	fi
	[[ $kernel != *-16k ]] || assert_eq "$(getconf PAGESIZE)" 16384
	[[ $kernel != debug ]] || assert_grep 'Pseudo-NMIs enabled' /dev/stdin < <(dmesg)
}

test_a_module_out_of_range_keeps_the_fast_path()
{
	load_xtrace
	load_beyond "$(text_of xtrace)"
	save_text before subject
	begin_recording "$out/far.data" -a -f subject_outer,subject_middle,subject_leaf
	assert_eq "$(status_of hooked)" 0 'functions on a return hook'
	act subject 'tree 10'
	end_recording "$out/far.data"
	assert_counts "$out/far.data" subject_outer=10 subject_middle=20 subject_leaf=60
	save_text after subject
	cmp before after
}

# Any slower way would have added its own cost to these calls.
host_a_far_call_has_no_further_cost()
{
	xtracectl report --json -i "$out/far.data" > far.json
	unpack "$out/far.data" > parts
	assert_json far.json --argjson fast "$(grep -aoP '"call_cost_ps": ?\K[0-9]+' parts)" \
		'.call_cost_ns * 1000 <= $fast + 1000'
}

test_with_no_room_for_stubs_a_hook_closes_the_call()
{
	unload_xtrace
	load_xtrace
	load_beyond "$(first_island)"
	fill_around "$(text_of subject)"
	begin_recording data -a -f subject_middle,subject_leaf
	assert_eq "$(status_of hooked)" 2 'functions on a return hook'
	act subject 'tree 10'
	end_recording data
	assert_counts data subject_middle=20 subject_leaf=60
}

test_only_what_no_site_can_close_has_a_hook()
{
	local way hooked=()

	load_xtrace
	load_subject exits
	for way in plain direct indirect conditional short cold labelled; do
		xtracectl enable exits_$way
		(($(status_of hooked) == 0)) || hooked+=("$way")
		xtracectl disable exits_$way
	done
	assert_eq "${hooked[*]}" 'indirect conditional short'
}

# All of the first island but the veneer, and what "enable" has just used.
test_unused_stubs_are_breakpoints_and_go_with_the_module()
{
	local island

	unload_xtrace
	load_xtrace
	xtracectl enable "${sys}getppid"
	island=$(first_island)
	assert_between "$(kcore "$island" $((256 << 10)) | od -An -v -tx4 -w4 | grep -cv d4202000)" 6 6
	rmmod xtrace
	assert_eq "$(first_island)" '' 'an island left behind'
}

# A hook set at the branch would never return, and the outer one would take its place.
test_a_linkers_veneer_is_no_tail_call()
{
	load_subject veneer
	record --under veneer_outer -f veneer_user -- drive veneer 'outer 10'
	assert_counts xtrace.data veneer_outer=10 veneer_user=10
}

test_the_stack_unwinds_from_each_path()
{
	load_xtrace
	load_subject
	load_subject nmi period_us=500
	defer unload_subject nmi
	interrupt_calls
	interrupt_calls --args
	interrupt_calls --under subject_leaf
}

test_the_stack_unwinds_through_a_hook()
{
	load_subject
	drive subject wait &
	wait_until is_inside $! subject_wait
	cut -d' ' -f2 "/proc/$!/stack" > untraced
	act subject wake
	wait $!
	begin_recording data -a --under subject_wait
	drive subject wait &
	wait_until is_inside $! subject_wait
	cut -d' ' -f2 "/proc/$!/stack" > traced
	act subject wake
	wait $!
	end_recording data
	assert_counts data subject_wait=1
	diff untraced traced
}

test_the_hypervisors_text_is_refused()
{
	grep -q __hyp_text_start /proc/kallsyms || skip 'this kernel has no KVM'
	load_xtrace
	assert_status 1 xtracectl enable __kvm_nvhe___kvm_vcpu_run
	assert_grep hypervisor stderr
}

test_a_string_is_read_through_a_tagged_pointer()
{
	local engine

	for engine in kmod bpf; do
		[[ -e /sys/kernel/btf/vmlinux ]] || skip 'this kernel has no BTF'
		# prctl(PR_SET_TAGGED_ADDR_CTRL), then openat().
		record --args -f do_sys_openat2 -- perl -e 'syscall(167, 55, 1, 0, 0, 0); $name = "/tagged";
			syscall(56, -100, unpack("Q", pack("p", $name)) | 0xa5 << 56, 0, 0)'
		xtracectl replay > calls
		assert_grep 'filename="/tagged".* = -ENOENT' calls
	done
}

# Without VHE, the virtual counter is the guest's for most of each KVM_RUN.
test_a_kvm_host_keeps_its_time()
{
	[[ -e /dev/kvm ]] || skip 'this machine has no EL2'
	record -f '*kvm*,*vcpu*,*vhe*,handle_exit,io_mem_abort' -- vcpu 50
	assert_counts xtrace.data kvm_arch_vcpu_ioctl_run=50 io_mem_abort=50
	assert_between "${cell[io_mem_abort.min_ns]}" 1 1000000000
}
