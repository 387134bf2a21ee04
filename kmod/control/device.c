// SPDX-License-Identifier: GPL-2.0
/* /dev/xtrace, as <xtrace/device.h> describes it. */
#include <linux/compat.h>
#include <linux/miscdevice.h>
#include <linux/poll.h>
#include <linux/slab.h>

#include "compat/fs.h"
#include "compat/mm.h"
#include "control/access.h"
#include "control/device.h"
#include "recording/buffers.h"
#include "recording/filter.h"
#include "recording/trigger.h"
#include "recording/watch.h"

#define MMAP_CPU_SHIFT 36

struct handle {
	struct recording *recording;	/* set once */
	u32 rings_known;		/* status->rings, when it last tried to map one */
	spinlock_t lock;		/* covers @reason */
	struct xtrace_reason reason;
};

static struct recording *handle_recording(struct handle *handle)
{
	/* Pairs with the cmpxchg in adopt(). */
	return smp_load_acquire(&handle->recording);
}

static int already_has_one(struct xtrace_reason *why)
{
	return refuse(why, -EBUSY, "this descriptor has a recording already");
}

static int adopt(struct handle *handle, struct recording *recording, struct xtrace_reason *why)
{
	if (!cmpxchg(&handle->recording, NULL, recording))
		return 0;
	xtrace_recording_put(recording);
	return already_has_one(why);
}

static int create(struct handle *handle, const void __user *argument, struct xtrace_reason *why)
{
	struct xtrace_config config;
	struct recording *recording;

	if (copy_from_user(&config, argument, sizeof(config)))
		return refuse(why, -EFAULT, "the configuration cannot be read");
	recording = xtrace_recording_create(&config, why);
	if (IS_ERR(recording))
		return PTR_ERR(recording);
	return adopt(handle, recording, why);
}

static int attach(struct handle *handle, unsigned long id, struct xtrace_reason *why)
{
	struct recording *recording = id <= U32_MAX ? xtrace_recording_get(id) : NULL;

	if (!recording)
		return refuse(why, -ENOENT, "there is no recording %lu", id);
	if (!READ_ONCE(recording->persistent)) {
		xtrace_recording_put(recording);
		return refuse(why, -EBUSY, "recording %lu belongs to its own process", id);
	}
	xtrace_triggers_sync(recording);
	xtrace_filter_attach(&recording->lane.filter);
	xtrace_watch_refresh_all();
	return adopt(handle, recording, why);
}

static int get_info(const struct recording *recording, void __user *argument,
		    struct xtrace_reason *why)
{
	struct xtrace_info info = recording->lane.info;

	info.now = lane_now(&recording->lane);
	if (!info.stop_time)
		info.realtime = ktime_get_real_ns();
	if (copy_to_user(argument, &info, sizeof(info)))
		return refuse(why, -EFAULT, "the answer cannot be written");
	return 0;
}

static int run_command(struct handle *handle, unsigned int command, unsigned long argument,
		       struct xtrace_reason *why)
{
	struct recording *recording = handle_recording(handle);

	switch (command) {
	case XTRACE_IOC_CREATE:
		if (recording)
			return already_has_one(why);
		return create(handle, (void __user *)argument, why);
	case XTRACE_IOC_ATTACH:
		if (recording)
			return already_has_one(why);
		return attach(handle, argument, why);
	case XTRACE_IOC_INFO:
	case XTRACE_IOC_START:
	case XTRACE_IOC_STOP:
	case XTRACE_IOC_FLUSH:
	case XTRACE_IOC_PERSIST:
	case XTRACE_IOC_RELEASE:
	case XTRACE_IOC_REARM:
	case XTRACE_IOC_SET_NOTE:
	case XTRACE_IOC_GET_NOTE:
		break;
	default:
		return refuse(why, -ENOTTY, "there is no ioctl %#x", command);
	}
	if (!recording)
		return refuse(why, -EINVAL, "this descriptor has no recording yet");

	switch (command) {
	case XTRACE_IOC_INFO:
		return get_info(recording, (void __user *)argument, why);
	case XTRACE_IOC_SET_NOTE:
		if (copy_from_user(&recording->note, (void __user *)argument, sizeof(recording->note)))
			return refuse(why, -EFAULT, "the note cannot be read");
		return 0;
	case XTRACE_IOC_GET_NOTE:
		if (copy_to_user((void __user *)argument, &recording->note, sizeof(recording->note)))
			return refuse(why, -EFAULT, "the note cannot be written");
		return 0;
	case XTRACE_IOC_START:
		return xtrace_recording_start(recording, why);
	case XTRACE_IOC_STOP:
		xtrace_recording_stop(recording);
		return 0;
	case XTRACE_IOC_FLUSH:
		xtrace_buffers_flush(&recording->lane);
		return 0;
	case XTRACE_IOC_PERSIST:
		if (argument > 1)
			return refuse(why, -EINVAL, "the argument must be 0 or 1");
		return xtrace_recording_persist(recording, argument, why);
	case XTRACE_IOC_REARM:
		return xtrace_triggers_rearm(recording, argument, why);
	default:
		return xtrace_triggers_release(&recording->lane, argument, why);
	}
}

static long device_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	struct handle *handle = file->private_data;
	struct xtrace_reason why = {};
	int err = check_access(capable(CAP_SYS_ADMIN), &why);

	if (!err && command == XTRACE_IOC_REASON) {
		spin_lock(&handle->lock);
		why = handle->reason;
		spin_unlock(&handle->lock);
		return copy_to_user((void __user *)argument, &why, sizeof(why)) ? -EFAULT : 0;
	}

	if (!err)
		err = run_command(handle, command, argument, &why);
	if (err) {
		spin_lock(&handle->lock);
		handle->reason = why;
		spin_unlock(&handle->lock);
	}
	return err;
}

static const struct area *area_at(struct handle *handle, struct recording *recording, u64 offset,
				  bool *writable)
{
	u64 cpu = offset >> MMAP_CPU_SHIFT;
	struct buffer *buffer;

	*writable = offset == XTRACE_MMAP_READER(cpu);
	if (offset == XTRACE_MMAP_STATUS)
		return &recording->status_page;
	if (offset != XTRACE_MMAP_RING(cpu) && offset != XTRACE_MMAP_CHUNKS(cpu) && !*writable)
		return ERR_PTR(-EINVAL);

	WRITE_ONCE(handle->rings_known, READ_ONCE(recording->lane.status->rings));
	buffer = cpu < nr_cpu_ids ? buffer_of(&recording->lane, cpu) : NULL;
	if (!buffer)
		return ERR_PTR(-ENXIO);
	if (*writable)
		return &buffer->ring.reader_page;
	return offset == XTRACE_MMAP_RING(cpu) ? &buffer->ring.shared_page : &buffer->ring.chunks;
}

static int device_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct recording *recording = handle_recording(file->private_data);
	struct xtrace_reason ignored;
	const struct area *area;
	bool writable;

	if (check_access(capable(CAP_SYS_ADMIN), &ignored))
		return -EPERM;
	if (!recording || !(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;

	area = area_at(file->private_data, recording, (u64)vma->vm_pgoff << PAGE_SHIFT, &writable);
	if (IS_ERR(area))
		return PTR_ERR(area);
	if (vma_pages(vma) > area->nr_pages)
		return -EINVAL;
	if ((vma->vm_flags & VM_EXEC) || (!writable && (vma->vm_flags & VM_WRITE)))
		return -EACCES;

	vm_flags_clear(vma, writable ? VM_MAYEXEC : VM_MAYEXEC | VM_MAYWRITE);
	/* A child of the recorder would keep the recording alive. */
	vm_flags_set(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP);
	return vm_map_pages_zero(vma, area->pages, area->nr_pages);
}

static __poll_t device_poll(struct file *file, poll_table *wait)
{
	struct handle *handle = file->private_data;
	struct recording *recording = handle_recording(handle);
	struct buffer *buffer;
	__poll_t events = 0;

	if (!recording)
		return EPOLLERR;
	poll_wait(file, &recording->lane.policy.readers, wait);
	/* Pairs with wq_has_sleeper() in the ring. */
	smp_mb();

	if (lane_state(&recording->lane) == XTRACE_STATE_STOPPED)
		events |= EPOLLHUP;
	if (xtrace_triggers_want_reader(&recording->lane) ||
	    READ_ONCE(handle->rings_known) != READ_ONCE(recording->lane.status->rings))
		events |= EPOLLIN | EPOLLRDNORM;
	for_each_buffer(buffer, &recording->lane)
		if (xtrace_ring_wants_reader(&buffer->ring))
			events |= EPOLLIN | EPOLLRDNORM;
	return events;
}

static int device_open(struct inode *inode, struct file *file)
{
	struct xtrace_reason ignored;
	struct handle *handle;

	if (check_access(capable(CAP_SYS_ADMIN), &ignored))
		return -EPERM;
	handle = kzalloc(sizeof(*handle), GFP_KERNEL);
	if (!handle)
		return -ENOMEM;
	spin_lock_init(&handle->lock);
	file->private_data = handle;
	file->f_mode |= LARGE_OFFSET_MODE;
	return nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct handle *handle = file->private_data;

	if (handle->recording)
		xtrace_recording_put(handle->recording);
	kfree(handle);
	return 0;
}

static const struct file_operations operations = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = device_mmap,
	.poll = device_poll,
	LARGE_OFFSET_OPERATIONS
};

static struct miscdevice device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = KBUILD_MODNAME,
	.fops = &operations,
	.mode = 0600,
};

int __init xtrace_device_init(void)
{
	return misc_register(&device);
}

void xtrace_device_exit(void)
{
	misc_deregister(&device);
}
