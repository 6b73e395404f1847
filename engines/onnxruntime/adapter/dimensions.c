#include "dimensions.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PLACES = 4096 };

typedef struct {
    const char *name, *input;
    size_t axis;
    int64_t size;
} place;

static place places[MOST_PLACES];
static size_t place_count;
static const char *unfixed_input;

bool ort_needs_fixed_dimensions(const char *provider) { return ort_equal(provider, "qnn"); }

const char *ort_unfixed_input(void) { return unfixed_input; }

static bool lies_in(const place *p, const ilap_tensor *input) {
    return ort_equal(input->name, p->input) && p->axis < input->rank;
}

static void read_places(void) {
    const char *name;
    for (size_t i = 0; place_count < MOST_PLACES && (name = host->setting("free_dim", i)); i++) {
        place p = {name, host->setting("free_dim_input", i),
                   strtoul(host->setting("free_dim_axis", i), NULL, 10), -1};
        const ilap_tensor *input;
        for (size_t j = 0; (input = host->input(j)); j++)
            if (lies_in(&p, input)) p.size = input->shape[p.axis];
        if (p.size >= 0) places[place_count++] = p;
    }
}

/* Exporters do give one name to sizes that differ. */
static bool has_one_size(const place *p) {
    for (size_t i = 0; i < place_count; i++)
        if (ort_equal(places[i].name, p->name) && places[i].size != p->size) return false;
    return true;
}

static bool is_first_of_name(size_t index) {
    for (size_t i = 0; i < index; i++)
        if (ort_equal(places[i].name, places[index].name)) return false;
    return true;
}

bool ort_fix_dimensions(OrtSessionOptions *options) {
    char fixed[512] = "", pair[160];
    read_places();
    for (size_t i = 0; i < place_count; i++) {
        const place *p = &places[i];
        if (!*p->name || !has_one_size(p)) {
            unfixed_input = p->input;
        } else if (is_first_of_name(i)) {
            if (!ort_check(ort.AddFreeDimensionOverrideByName(options, p->name, p->size),
                           "ONNX Runtime cannot fix a dimension"))
                return false;
            snprintf(pair, sizeof pair, "%.128s=%lld", p->name, (long long)p->size);
            list_add(fixed, sizeof fixed, ", ", pair);
        }
    }
    if (*fixed) host->note("fixed_dimensions", fixed);
    return true;
}

bool ort_check_fixed_dimensions(const ilap_tensor *inputs, size_t count) {
    for (const place *p = places; p < places + place_count; p++)
        for (const ilap_tensor *input = inputs; input < inputs + count; input++)
            if (lies_in(p, input) && input->shape[p->axis] != p->size && *p->name &&
                has_one_size(p))
                return ort_fail("Give every request one shape, or sweep the sizes with --dim.",
                                "the provider compiles for one shape, and %s changed from %lld to "
                                "%lld",
                                p->name, (long long)p->size, (long long)input->shape[p->axis]);
    return true;
}
