CUDA_HOME ?= /usr/local/cuda
NVCC ?= $(or $(shell command -v nvcc),$(CUDA_HOME)/bin/nvcc)
CPPFLAGS = -I$(CUDA_HOME)/include
TARGETS = -gencode arch=compute_35,code=sm_35
VPATH = ../sources

app: main.o kernel.o twice.o
	$(NVCC) $(TARGETS) $^ -o $@

%.o: %.cu
	$(NVCC) $(TARGETS) -MD -MF $*.d -dc $< -o $@

install: app
	install -D app $(PREFIX)/bin/app

-include kernel.d twice.d
