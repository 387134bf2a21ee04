; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Find which function refused a mount:

```
xtracectl record -f '*' --args -- mount /dev/sdb1 /mnt
xtracectl errors
```

# SEE ALSO

*xtracectl*(8), *xtracectl-record*(8), *xtracectl-replay*(8)

_guide.md_ and _errors.md_ in _share/doc/xtracectl_
