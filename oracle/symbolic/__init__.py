"""The IR translated to terms for Z3. It has to mean exactly what the interpreter does."""
