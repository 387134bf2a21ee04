; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Find why some calls of fsync are slow, and whom they wait for:

```
xtracectl record -f '*' --under ext4_sync_file -p 1234 --duration 30s
xtracectl explain ext4_sync_file
```

# SEE ALSO

*xtracectl*(8), *xtracectl-diff*(8), *xtracectl-report*(8)

_guide.md_ and _explain.md_ in _share/doc/xtracectl_
