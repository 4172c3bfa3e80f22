"""The doctor: looks at a machine (`machine`, `driver`, `toolkits`, `compilers`), judges what it
saw against the tables in `data/` (the `check_*` modules), and reports (`report`)."""
