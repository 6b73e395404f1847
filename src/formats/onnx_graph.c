#include "formats/onnx_graph.h"

#include <string.h>

bool ilap_op_is(const ilap_onnx_node *node, const char *ops) {
    size_t length = strlen(node->op);
    for (const char *at = ops + 1; length && (at = strstr(at, node->op)); at++)
        if (at[-1] == ' ' && at[length] == ' ') return true;
    return false;
}

const ilap_onnx_attribute *ilap_attribute_of(const ilap_onnx_node *node, const char *name) {
    static const ilap_onnx_attribute none;
    ILAP_EACH (attribute, &node->attributes)
        if (strcmp(attribute->name, name) == 0) return attribute;
    return &none;
}

int64_t ilap_attribute_at(const ilap_onnx_node *node, const char *name, size_t index,
                          int64_t otherwise) {
    const ilap_onnx_attribute *attribute = ilap_attribute_of(node, name);
    int64_t value = index < attribute->numbers.count ? attribute->numbers.items[index] : otherwise;
    return value >= -INT32_MAX && value <= INT32_MAX ? value : otherwise;
}
