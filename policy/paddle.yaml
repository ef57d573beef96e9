# A Paddle operator library: needs nothing beyond the defaults.
version: 1
