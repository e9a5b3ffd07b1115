"""The fast engine: the IR translated to WebAssembly. It has to do exactly what the interpreter does."""
