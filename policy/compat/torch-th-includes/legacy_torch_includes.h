// What THC's surviving headers, and those of ATen that included them, used to bring along.
#pragma once
#pragma GCC system_header
#include <ATen/ATen.h>
#include <THC/THC.h>
