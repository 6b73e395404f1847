#include "experiments/profile/fields.h"

#define F ILAP_FIELD
#define NEEDED(type, member, form) ILAP_FIELD(type, member, form, ILAP_REQUIRED)

static const ilap_form node_form = ILAP_RECORD(
    ilap_profiled_node, "node", NULL, NEEDED(ilap_profiled_node, name, &ilap_text),
    NEEDED(ilap_profiled_node, op, &ilap_text), NEEDED(ilap_profiled_node, device, &ilap_text),
    F(ilap_profiled_node, inputs, &ilap_text), F(ilap_profiled_node, outputs, &ilap_text),
    NEEDED(ilap_profiled_node, count, &ilap_amount), NEEDED(ilap_profiled_node, ns, &ilap_amount));

static const ilap_form crossing_form =
    ILAP_RECORD(ilap_crossing, "crossing", NULL, NEEDED(ilap_crossing, from, &ilap_text),
                NEEDED(ilap_crossing, to, &ilap_text), NEEDED(ilap_crossing, node, &ilap_text),
                NEEDED(ilap_crossing, count, &ilap_amount));

static const ilap_form operator_form =
    ILAP_RECORD(ilap_operator, "operator", NULL, NEEDED(ilap_operator, name, &ilap_text),
                NEEDED(ilap_operator, group, &ilap_text), F(ilap_operator, devices, &ilap_texts),
                NEEDED(ilap_operator, count, &ilap_amount), NEEDED(ilap_operator, ns, &ilap_amount),
                NEEDED(ilap_operator, share, &ilap_real));

static const ilap_form run_form = ILAP_RECORD(
    ilap_node_run, "node_run", "node is an index into the profile's nodes.",
    NEEDED(ilap_node_run, node, &ilap_amount), NEEDED(ilap_node_run, start_ns, &ilap_real),
    NEEDED(ilap_node_run, ns, &ilap_amount));

static const ilap_form call_form = ILAP_RECORD(
    ilap_profiled_call, "profiled_call", NULL, NEEDED(ilap_profiled_call, start_ns, &ilap_amount),
    NEEDED(ilap_profiled_call, ns, &ilap_amount),
    F(ilap_profiled_call, phases, ILAP_LIST_OF(&ilap_moment_form)),
    F(ilap_profiled_call, nodes, ILAP_LIST_OF(&run_form)));

static const ilap_form launch_form = ILAP_RECORD(
    ilap_profiled_launch, "profiled_launch", NULL,
    F(ilap_profiled_launch, samples_ns, ILAP_LIST_OF(&ilap_sample)),
    F(ilap_profiled_launch, calls, &ilap_amount), F(ilap_profiled_launch, call_ns, &ilap_amount),
    F(ilap_profiled_launch, operators_ns,
      ILAP_MAP_OF(ilap_operator_time, offsetof(ilap_operator_time, ns), &ilap_real)));

static const ilap_form profile_form = ILAP_RECORD(
    ilap_profile, "profile", "Times are of one profiled call.",
    NEEDED(ilap_profile, call_ns, &ilap_amount), NEEDED(ilap_profile, unaccounted_ns, &ilap_real),
    NEEDED(ilap_profile, overhead, &ilap_estimate_form),
    NEEDED(ilap_profile, operators, ILAP_LIST_OF(&operator_form)),
    F(ilap_profile, nodes, ILAP_LIST_OF(&node_form)),
    F(ilap_profile, crossings, ILAP_LIST_OF(&crossing_form)),
    F(ilap_profile, call, &call_form, ILAP_IS_SAMPLES),
    F(ilap_profile, launches, ILAP_LIST_OF(&launch_form), ILAP_IS_SAMPLES));

static const ilap_form change_form = ILAP_RECORD(
    ilap_operator_change, "operator_change", NULL, NEEDED(ilap_operator_change, name, &ilap_text),
    F(ilap_operator_change, baseline_operators, &ilap_texts),
    F(ilap_operator_change, operators, &ilap_texts), ILAP_CHANGE_FIELDS(ilap_operator_change));

static const ilap_form account_form =
    ILAP_RECORD(ilap_operator_account, "operator_account", NULL,
                NEEDED(ilap_operator_account, difference_ns, &ilap_real),
                NEEDED(ilap_operator_account, operators_ns, &ilap_real),
                NEEDED(ilap_operator_account, remainder_ns, &ilap_real),
                F(ilap_operator_account, unaccounted_ns, &ilap_real));

const ilap_form ilap_profile_fields =
    ILAP_RECORD(ilap_operators, NULL, NULL, F(ilap_operators, profile, &profile_form),
                F(ilap_operators, operator_changes, ILAP_LIST_OF(&change_form), .needs = "speedup"),
                F(ilap_operators, operator_account, &account_form, .needs = "speedup"));
