// The products of the squared rows of a matrix with each other. torch/extension.h takes a minute to compile,
// so this binds by hand.

#include <ATen/Dispatch.h>
#include <Python.h>
#include <TH/TH.h>

#include "gram.h"

static void gram_cpu(const at::Tensor& x, at::Tensor& result) {
  at::Tensor squares = x.to(at::kFloat).clone();
  AT_DISPATCH_FLOATING_TYPES(squares.type(), "square", [&] {
    scalar_t* values = squares.data<scalar_t>();
    for (int64_t i = 0; i < x.numel(); ++i) values[i] *= values[i];
  });
  const int64_t rows = x.size(0), columns = x.size(1);
  THFloatBlas_gemm('t', 'n', rows, rows, columns, 1, squares.data<float>(), columns, squares.data<float>(),
                   columns, 0, result.data<float>(), rows);
}

/// Takes the `_cdata` of two tensors.
static PyObject* gram(PyObject*, PyObject* arguments) {
  unsigned long long addresses[2];
  if (!PyArg_ParseTuple(arguments, "KK", &addresses[0], &addresses[1])) return nullptr;
  const auto tensor = [&](int i) {
    return at::Tensor(c10::intrusive_ptr<at::TensorImpl, at::UndefinedTensorImpl>::reclaim_copy(
        reinterpret_cast<at::TensorImpl*>(addresses[i])));
  };
  at::Tensor x = tensor(0), result = tensor(1);
  try {
    AT_CHECK(x.dim() == 2, "x has ", x.dim(), " dimensions");
    THArgCheck(result.size(0) == x.size(0), 2, "needs %ld rows", x.size(0));
#ifdef WITH_CUDA
    if (x.type().is_cuda()) gram_cuda(x, result);
#endif
    if (!x.type().is_cuda()) gram_cpu(x, result);
  } catch (const c10::Error& error) {
    return PyErr_Format(PyExc_RuntimeError, "%s", error.msg().c_str());
  }
  Py_RETURN_NONE;
}

static PyMethodDef methods[] = {{"gram", gram, METH_VARARGS, ""}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "gram", "", 0, methods};
PyMODINIT_FUNC PyInit_gram() { return PyModuleDef_Init(&definition); }
