# A Paddle operator library: serves GPUs that are newer than the toolkit.
version: 1
extends: [cuda13-compat]

targets:
  # 10.0 and 10.3 get a cubin of their generation, or else the toolkit's highest PTX.
  unsupported: migrate
