"""The Python side of each searcher: it takes the memory, starts the threads and reads the answer."""
