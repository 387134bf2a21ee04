; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Find which function refused a mount:

```
xtracectl record -f '*' --args -- mount /dev/sdb1 /mnt
xtracectl errors
```

Print the origin of a netlink error, with the kernel's message:

```
xtracectl record -f '*' --args -- ip link set eth0 mtu 70000
xtracectl errors --json | jq '.[0] | {errno, origin, message}'
```

See also what the kernel recovered from:

```
xtracectl errors --swallowed
```

# SEE ALSO

*xtracectl*(8), *xtracectl-record*(8), *xtracectl-replay*(8)

_guide.md_ and _errors.md_ in _share/doc/xtracectl_
