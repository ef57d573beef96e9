// Clang reads this header first only to keep it from declaring blockDim and threadIdx again later.
