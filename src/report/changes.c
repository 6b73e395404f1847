#include "report/changes.h"

#include "report/phrases.h"
#include "report/summary.h"
#include "result/json.h"

#include <math.h>

void ilap_add_change_cells(ilap_table *table, const json_t *variant, const json_t *change) {
    double before_ns = ilap_get_number(change, "baseline_ns"),
           after_ns = ilap_get_number(change, "ns");
    ilap_add_time(table, ilap_get_text(variant, "speedup.baseline"),
                  before_ns != 0 ? before_ns : NAN);
    ilap_add_time(table, ilap_get_text(variant, "name"), after_ns != 0 ? after_ns : NAN);
    ilap_add_text(table, "change",
                  ilap_phrase_time(table->arena,
                                   ilap_get_estimate(ilap_get(change, "change_ns"), "value"), true),
                  ILAP_PLAIN);
    bool is_small = ilap_is(change, "verdict", "same");
    ilap_add_text(table, "", is_small ? "small" : ilap_get_text(change, "verdict"),
                  is_small ? ILAP_DIM : ilap_style_of_speedup(change));
}
