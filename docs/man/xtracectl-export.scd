; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Write a page to open in a browser:

```
xtracectl export --to html -o calls.html
```

The same, about the slowest calls of one function:

```
xtracectl export --explain ext4_sync_file -o fsync.html
```

Write one second as a timeline for Perfetto:

```
xtracectl export --to perfetto --time 2s,3s -o trace.pftrace
```

# SEE ALSO

*xtracectl*(8), *xtracectl-report*(8)

_export.md_ and _xray.md_ in _share/doc/xtracectl_
