"""Save what is intact of a damaged library, without opening it as one."""
