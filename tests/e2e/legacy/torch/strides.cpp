// Tells which new tensors are contiguous. Nothing here needs a cure.

#include <ATen/core/Tensor.h>
#include <ATen/ops/empty_like.h>
#include <ATen/ops/full_like.h>
#include <ATen/ops/ones_like.h>
#include <ATen/ops/rand.h>
#include <ATen/ops/rand_like.h>
#include <ATen/ops/randint_like.h>
#include <ATen/ops/randn_like.h>
#include <ATen/ops/zeros_like.h>
#include <cstdio>

int main() {
  const at::Tensor x = at::rand({2, 3}).t();
  const at::Tensor wide = x.to(at::kDouble);
  for (const at::Tensor& made :
       {at::empty_like(x), at::zeros_like(x), at::ones_like(x), at::full_like(x, 2), at::rand_like(x),
        at::randn_like(x), at::randint_like(x, 5), at::randint_like(x, 1, 5), x.clone(), wide, x.to(wide),
        x.toType(at::kDouble), x.to(at::kCPU, at::kDouble), x.type_as(wide)})
    std::putchar(made.is_contiguous() ? 'c' : 's');
  const bool keeps_values = x.clone().equal(x) && at::full_like(x, 2).sum().item<float>() == 12;
  const bool keeps_what_is_asked_for = !x.clone(at::MemoryFormat::Preserve).is_contiguous();
  const bool keeps_pytorchs_own = !x.mul(2).is_contiguous() && x.to(at::kFloat).is_same(x);
  return keeps_values && keeps_what_is_asked_for && keeps_pytorchs_own && x.to_sparse().clone().is_sparse()
             ? 0
             : 1;
}
