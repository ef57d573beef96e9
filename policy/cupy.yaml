# CuPy: needs nothing beyond the defaults.
version: 1
