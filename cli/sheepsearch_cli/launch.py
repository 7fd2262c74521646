"""The process: settings for how it starts and ends, which a library has no right to make.

Everything is imported inside `launch`, where Ctrl-C is caught.
"""


def launch() -> None:
    try:
        from .console import interrupts, streams

        interrupts.install()
        streams.guard()
        _run()
    except KeyboardInterrupt:
        from .console.statuses import leave_interrupted

        leave_interrupted()


def _run() -> None:
    import gc
    import os

    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start a thread for each core
    gc.set_threshold(200_000, 50, 100)  # importing Numba makes many objects and no garbage
    from .main import main

    try:
        main(prog_name="sheepsearch")
    finally:
        gc.freeze()  # the collection at exit would only take time
