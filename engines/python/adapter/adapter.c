/* Runs a Python target, inside the user's interpreter. What a call passes through is here, in C;
 * all else is done by the Target of python/inferlap/_worker. */
#include "interpreter.h"

#include <inferlap/adapter.h>

#include <dlfcn.h>
#include <stdbool.h>

#define DECLARE(result, name, parameters) result(*name) parameters;
static struct {
    PYTHON_FUNCTIONS(DECLARE)
} py;

static const ilap_host *host;
static PyObject *none, *target, *call, *reset_call, *synchronize_call, *returned;
static PyThreadState *released;
static bool has_run, has_run_since_bind;

/* Has the target describe the pending exception to the host. */
static int report_exception(void) {
    PyObject *type, *value, *traceback;
    py.PyErr_Fetch(&type, &value, &traceback);
    py.PyErr_NormalizeException(&type, &value, &traceback);
    py.Py_DecRef(py.PyObject_CallMethod(target, "report", "OO", value ? value : none,
                                        traceback ? traceback : none));
    py.PyErr_Clear();
    py.Py_DecRef(type);
    py.Py_DecRef(value);
    py.Py_DecRef(traceback);
    return 1;
}

static int discard(PyObject *result) {
    if (!result) return report_exception();
    py.Py_DecRef(result);
    return 0;
}

/* Keeps what one of the target's methods returns; None as NULL. */
static int fetch(const char *method, PyObject **into) {
    PyObject *result = py.PyObject_CallMethod(target, method, NULL);
    if (!result) return report_exception();
    py.Py_DecRef(*into);
    *into = result == none ? NULL : result;
    return *into ? 0 : discard(result);
}

/* A phase's __enter__ and __exit__, each bound to its name. */
static PyObject *enter_phase(PyObject *name, PyObject *arguments) {
    (void)arguments;
    py.Py_IncRef(none);
    host->begin_phase(py.PyBytes_AsString(name));
    return none;
}

static PyObject *exit_phase(PyObject *name, PyObject *arguments) {
    (void)arguments;
    host->end_phase(py.PyBytes_AsString(name));
    py.Py_IncRef(none);
    return none;
}

/* Called from Python, through ctypes. `name` is a bytes object. */
__attribute__((visibility("default"))) PyObject *ilap_python_hooks(PyObject *name);
PyObject *ilap_python_hooks(PyObject *name) {
    static PyMethodDef hooks[] = {{"__enter__", enter_phase, PYTHON_TAKES_TUPLE, NULL},
                                  {"__exit__", exit_phase, PYTHON_TAKES_TUPLE, NULL}};
    return py.Py_BuildValue("NN", py.PyCFunction_NewEx(&hooks[0], name, NULL),
                            py.PyCFunction_NewEx(&hooks[1], name, NULL));
}

static int start(const ilap_host *given) {
    bool found = true;
    host = given;
#define FIND(result, name, parameters)                                                             \
    found &= (*(void **)&py.name = dlsym(RTLD_DEFAULT, #name)) != NULL;
    PYTHON_FUNCTIONS(FIND)
    if (!found) return host->fail("this interpreter does not offer CPython's C interface", NULL);
    none = py.Py_BuildValue("");
    PyObject *program = py.PyImport_ImportModule("__main__");
    target = program ? py.PyObject_GetAttrString(program, "target") : NULL;
    py.Py_DecRef(program);
    if (!target) return host->fail("the Python adapter is for .py files", NULL);
    return discard(
        py.PyObject_CallMethod(target, "start", "K", (unsigned long long)(uintptr_t)host));
}

static int open_model(const ilap_host *given, const char *path, void **state) {
    (void)given, (void)path, (void)state;
    return fetch("load", &call) || fetch("resetter", &reset_call);
}

/* A target can start to use a device at any time, so each block looks again. */
static int choose(void *state, size_t workload) {
    (void)state, (void)workload;
    return fetch("synchronizer", &synchronize_call);
}

/* The target reads them from the host. */
static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    (void)state, (void)inputs, (void)count;
    int follows_call = has_run_since_bind;
    has_run_since_bind = false;
    return discard(py.PyObject_CallMethod(target, "bind", "i", follows_call));
}

static int reset(void *state) {
    (void)state;
    return reset_call ? discard(py.PyObject_CallObject(reset_call, NULL)) : 0;
}

/* As in a user's loop, a call pays for freeing what the last one returned. */
static int run(void *state) {
    py.Py_DecRef(returned);
    returned = py.PyObject_CallObject(call, NULL);
    if (!returned) return report_exception();
    has_run_since_bind = true;
    if (has_run) return 0;
    has_run = true;
    return choose(state, 0);
}

static int synchronize(void *state) {
    (void)state;
    if (!synchronize_call) return 0;
    host->begin_phase("synchronize");
    PyObject *result = py.PyObject_CallObject(synchronize_call, NULL);
    host->end_phase("synchronize");
    return discard(result);
}

static int show_returned(const char *method) {
    return discard(py.PyObject_CallMethod(target, method, "(O)", returned ? returned : none));
}

static int describe(void *state) {
    (void)state;
    return show_returned("describe");
}

static int read_outputs(void *state) {
    (void)state;
    return show_returned("read_outputs");
}

static int check(void *state) {
    (void)state;
    return discard(py.PyObject_CallMethod(target, "check", NULL));
}

/* These two serve only the engines that are driven from Python. */
static int write_profile(void *state, const char *path) {
    (void)state;
    return discard(py.PyObject_CallMethod(target, "write_profile", "y", path));
}

static int list_devices(void) {
    return discard(py.PyObject_CallMethod(target, "list_devices", NULL));
}

static void waiting(int is_waiting) {
    if (!target) return;
    if (is_waiting) {
        released = py.PyEval_SaveThread();
    } else if (released) {
        py.PyEval_RestoreThread(released);
        released = NULL;
    }
}

/* The target closes itself once the worker returns, which covers a failed load too. */
static void close_model(void *state) {
    (void)state;
    py.Py_DecRef(returned);
    py.Py_DecRef(synchronize_call);
    py.Py_DecRef(reset_call);
    py.Py_DecRef(call);
}

const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {.size = sizeof adapter,
                                         .start = start,
                                         .open = open_model,
                                         .bind = bind,
                                         .choose = choose,
                                         .reset = reset,
                                         .run = run,
                                         .synchronize = synchronize,
                                         .describe = describe,
                                         .read_outputs = read_outputs,
                                         .check = check,
                                         .waiting = waiting,
                                         .profile = write_profile,
                                         .list_devices = list_devices,
                                         .close = close_model};
    return &adapter;
}
