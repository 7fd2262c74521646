"""The process: settings that make it start and end sooner, and that a library has no right to make."""

import gc
import os
import signal


def launch() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread for each core
    gc.set_threshold(200_000, 50, 100)  # importing Numba makes many objects and no garbage
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # end quietly when a pipe closes
    from .main import main

    try:
        main(prog_name="sheepsearch")
    finally:
        gc.freeze()  # the collection at exit would only take time
