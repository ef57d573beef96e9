// It includes nothing of PyTorch's, and so needs no cure itself.

__global__ void append_digit(int* number, int digit, int milliseconds) {
  const int before = *number;
  for (int i = 0; i < milliseconds; ++i) __nanosleep(1000000);
  *number = before * 10 + digit;
}

void append(int* number, int digit, int milliseconds, cudaStream_t stream) {
  append_digit<<<1, 1, 0, stream>>>(number, digit, milliseconds);
}
