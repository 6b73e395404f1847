/* Compiles only if what the adapter declares is what Python.h declares, in the stable ABI. */
#define Py_LIMITED_API 0x03090000
#include <Python.h>

#include "python/adapter/interpreter.h"

#define SAME_FUNCTION(result, name, parameters)                                                    \
    _Static_assert(__builtin_types_compatible_p(__typeof__(&name), result(*) parameters), #name);
PYTHON_FUNCTIONS(SAME_FUNCTION)

#define SAME_MEMBER(name)                                                                          \
    _Static_assert(offsetof(python_method, name) == offsetof(PyMethodDef, name), #name)
SAME_MEMBER(ml_name);
SAME_MEMBER(ml_meth);
SAME_MEMBER(ml_flags);
SAME_MEMBER(ml_doc);
_Static_assert(PYTHON_TAKES_TUPLE == METH_VARARGS, "METH_VARARGS");
