; SPDX-License-Identifier: GPL-2.0
# EXAMPLES

Write a page to open in a browser:

```
xtracectl export --to html -o calls.html
```

Write one second as a timeline for Perfetto:

```
xtracectl export --to chrome --time 2s,3s -o trace.json
```

# SEE ALSO

*xtracectl*(8), *xtracectl-report*(8)

_export.md_ and _xray.md_ in _share/doc/xtracectl_
