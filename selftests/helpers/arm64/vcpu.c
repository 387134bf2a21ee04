// SPDX-License-Identifier: GPL-2.0
/*
 * Run a KVM guest until it has stored to a device so many times.
 *
 *   vcpu COUNT
 */
#include <err.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define MEMORY_SIZE 0x10000

static const uint32_t code[] = {
	0xd2a00021, /* mov x1, #MEMORY_SIZE */
	0xb9000020, /* str w0, [x1] */
	0x17ffffff, /* b . - 4 */
};

static int ask(int fd, unsigned long request, const void *argument)
{
	int answer = ioctl(fd, request, argument);

	if (answer < 0)
		err(1, "KVM's ioctl %#lx", request);
	return answer;
}

int main(int argc, char **argv)
{
	void *memory = mmap(NULL, MEMORY_SIZE, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS,
			    -1, 0);
	struct kvm_userspace_memory_region region = { .memory_size = MEMORY_SIZE,
						      .userspace_addr = (uintptr_t)memory };
	struct kvm_vcpu_init features;
	int machine, cpu;

	if (argc != 2)
		errx(2, "usage: vcpu COUNT");
	memcpy(memory, code, sizeof(code));
	machine = ask(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, NULL);
	ask(machine, KVM_SET_USER_MEMORY_REGION, &region);
	ask(machine, KVM_ARM_PREFERRED_TARGET, &features);
	cpu = ask(machine, KVM_CREATE_VCPU, NULL);
	ask(cpu, KVM_ARM_VCPU_INIT, &features);
	for (long left = strtol(argv[1], NULL, 10); left > 0; left--)
		ask(cpu, KVM_RUN, NULL);
	return 0;
}
