; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Record every kernel function that a command calls:

```
xtracectl record -f '*' -- sync
```

Record a running process for five seconds, with arguments:

```
xtracectl record -f 'vfs_*' --args -p 1234 --duration 5s
```

Wait for a slow call, and keep the moments before it:

```
xtracectl record -f '*' --trigger 'ext4_sync_file>50ms'
```

Keep a file for each such call, for as long as it runs, in at most 200 MiB:

```
xtracectl record -a -f 'ext4:*' --trigger 'ext4_sync_file>1s' --switch-output --max-size 200M
```

The systemd unit _xtrace-flight.service_ does that, with the options in _/etc/default/xtrace-flight_.

# SEE ALSO

*xtracectl*(8), *xtracectl-report*(8), *xtracectl-start*(8), *xtracectl-top*(8)

_recording.md_ and _bpf.md_ in _share/doc/xtracectl_
