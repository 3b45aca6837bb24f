/* SPDX-License-Identifier: MIT */
/* Runs the same guest code under KVM, and prints what each kind of access costs. */
#include <err.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>

#include "accesses.h"

#define RAM 0x40000000
#define RAM_SIZE 0x10000
#define TIMINGS_OFFSET 0x8000
#define EXIT_OFFSET 0x4000
#define STORE_XZR_AT_X7 0xf90000ff /* X7 is 0, where there is no memory: that ends KVM_RUN */

#define KVM(fd, request, argument) checked(ioctl(fd, request, argument), #request)
#define CORE_REGISTER(name) \
	(KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | KVM_REG_ARM_CORE_REG(name))

static int checked(int result, const char *what)
{
	if (result < 0)
		err(1, "%s", what);
	return result;
}

static void set_attribute(int fd, uint32_t group, uint64_t attribute, const void *value)
{
	struct kvm_device_attr request = { 0, group, attribute, (uintptr_t)value };

	KVM(fd, KVM_SET_DEVICE_ATTR, &request);
}

static void set_register(int vcpu, uint64_t id, uint64_t value)
{
	struct kvm_one_reg request = { id, (uintptr_t)&value };

	KVM(vcpu, KVM_SET_ONE_REG, &request);
}

static int create_vcpu(int vm)
{
	struct kvm_create_device gic = { .type = KVM_DEV_TYPE_ARM_VGIC_V3 };
	uint64_t distributor = 0x08000000, redistributor = 0x080a0000;
	int vcpu = KVM(vm, KVM_CREATE_VCPU, 0), interrupt = 23;
	struct kvm_vcpu_init init;

	KVM(vm, KVM_ARM_PREFERRED_TARGET, &init);
	init.features[0] |= 1 << KVM_ARM_VCPU_PMU_V3;
	KVM(vcpu, KVM_ARM_VCPU_INIT, &init);
	KVM(vm, KVM_CREATE_DEVICE, &gic);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_ADDR, KVM_VGIC_V3_ADDR_TYPE_DIST, &distributor);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_ADDR, KVM_VGIC_V3_ADDR_TYPE_REDIST,
		      &redistributor);
	set_attribute(gic.fd, KVM_DEV_ARM_VGIC_GRP_CTRL, KVM_DEV_ARM_VGIC_CTRL_INIT, NULL);
	set_attribute(vcpu, KVM_ARM_VCPU_PMU_V3_CTRL, KVM_ARM_VCPU_PMU_V3_IRQ, &interrupt);
	set_attribute(vcpu, KVM_ARM_VCPU_PMU_V3_CTRL, KVM_ARM_VCPU_PMU_V3_INIT, NULL);
	return vcpu;
}

int main(void)
{
	static _Alignas(RAM_SIZE) char ram[RAM_SIZE];
	struct kvm_userspace_memory_region region = { 0, 0, RAM, RAM_SIZE, (uintptr_t)ram };
	int vm = KVM(checked(open("/dev/kvm", O_RDWR), "/dev/kvm"), KVM_CREATE_VM, 0);
	int vcpu = create_vcpu(vm);
	const char *code = (const char *)time_accesses;
	struct timings timings;

	memcpy(ram, code, time_accesses_end - code);
	memcpy(ram + EXIT_OFFSET, &(uint32_t){ STORE_XZR_AT_X7 }, 4);
	KVM(vm, KVM_SET_USER_MEMORY_REGION, &region);
	set_register(vcpu, CORE_REGISTER(regs.pc), RAM);
	set_register(vcpu, CORE_REGISTER(regs.regs[0]), RAM + TIMINGS_OFFSET);
	set_register(vcpu, CORE_REGISTER(regs.regs[30]), RAM + EXIT_OFFSET);
	KVM(vcpu, KVM_RUN, 0);

	memcpy(&timings, ram + TIMINGS_OFFSET, sizeof(timings));
	if (!timings.ticks[ACCESS_KINDS - 1])
		errx(1, "the guest stopped early");
	for (int kind = 0; kind < ACCESS_KINDS; kind++)
		printf("%lu\n", instructions(&timings, kind));
	return 0;
}
