"""How kernels are compiled and cached. Every use of Numba's compiler internals is in this folder.

Numba would compile a kernel's helpers one inside the other, optimise each with all that it calls, and forget them
when the process ends. Here it works as a C toolchain does:

    a helper and its argument types  --front end-->  a unit of LLVM bitcode, cached      units.py, frontend.py
    a compact unit and its units     --back end-->   an object file, cached              backend.py
    a kernel and its other units     --back end-->   machine code, cached                linking.py

A call to a helper is typed from its annotation, so units compile in any order, and on several cores (workers.py).
"""
