"""One kind of finding to a module. Each module's docstring is its page in the manual."""
