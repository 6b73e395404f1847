/* The part of Python's stable ABI that the adapter calls.
 *
 * The functions are looked up in the interpreter that has loaded us, and objects are opaque, so one
 * binary serves every CPython and building it needs none. tests/abi/check_python.c holds all of
 * this against a real Python.h. */
#pragma once

#include <stddef.h>

#ifndef Py_PYTHON_H
typedef struct PyObject PyObject;
typedef struct PyThreadState PyThreadState;
typedef ptrdiff_t Py_ssize_t;
typedef enum { PyGILState_LOCKED, PyGILState_UNLOCKED } PyGILState_STATE;
#endif

typedef struct python_method {
    const char *ml_name;
    PyObject *(*ml_meth)(PyObject *self, PyObject *arguments);
    int ml_flags;
    const char *ml_doc;
} python_method;

#ifndef Py_PYTHON_H
typedef python_method PyMethodDef;
#endif

enum { PYTHON_TAKES_TUPLE = 1 };

// clang-format off

/* X(result, name, parameters) */
#define PYTHON_FUNCTIONS(X) \
    X(void, Py_DecRef, (PyObject *)) \
    X(void, Py_IncRef, (PyObject *)) \
    X(PyObject *, Py_BuildValue, (const char *, ...)) \
    X(char *, PyBytes_AsString, (PyObject *)) \
    X(PyObject *, PyCFunction_NewEx, (PyMethodDef *, PyObject *, PyObject *)) \
    X(void, PyErr_Clear, (void)) \
    X(void, PyErr_Fetch, (PyObject **, PyObject **, PyObject **)) \
    X(void, PyErr_NormalizeException, (PyObject **, PyObject **, PyObject **)) \
    X(void, PyEval_RestoreThread, (PyThreadState *)) \
    X(PyThreadState *, PyEval_SaveThread, (void)) \
    X(PyGILState_STATE, PyGILState_Ensure, (void)) \
    X(PyObject *, PyImport_ImportModule, (const char *)) \
    X(PyObject *, PyObject_CallMethod, (PyObject *, const char *, const char *, ...)) \
    X(PyObject *, PyObject_CallObject, (PyObject *, PyObject *)) \
    X(PyObject *, PyObject_GetAttrString, (PyObject *, const char *))

// clang-format on
