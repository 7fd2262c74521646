"""All jitted code. Kernels trust their input, allocate nothing, and know no text."""
