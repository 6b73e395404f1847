#include "result/launch.h"

#define F ILAP_FIELD

const char *const ilap_phase_kind_names[] = {"span", "gap", "mark", NULL};

static const ilap_form number_or_null = {ILAP_FORM_NUMBER, sizeof(double), .may_be_null = true};

static const ilap_form phase_form = ILAP_RECORD(
    ilap_block_phase, "block_phase", NULL, ILAP_PHASE_ID_FIELDS(ilap_block_phase),
    F(ilap_block_phase, other_thread, &ilap_switch), F(ilap_block_phase, count, &ilap_amount),
    F(ilap_block_phase, start_ns, &ilap_amount), F(ilap_block_phase, end_ns, &ilap_amount),
    F(ilap_block_phase, samples_ns, ILAP_LIST_OF(&number_or_null), ILAP_REQUIRED),
    F(ilap_block_phase, overlap_ns, ILAP_LIST_OF(&ilap_real)));

const ilap_form ilap_moment_form = ILAP_RECORD(
    ilap_moment, "moment", "A phase, or with no length a mark.",
    F(ilap_moment, name, &ilap_text, ILAP_REQUIRED), F(ilap_moment, thread, &ilap_positive),
    F(ilap_moment, start_ns, &ilap_amount, ILAP_REQUIRED), F(ilap_moment, ns, &ilap_amount));

const ilap_form ilap_block_form = ILAP_RECORD(
    ilap_block, "block", NULL, F(ilap_block, steps, &ilap_positive),
    F(ilap_block, start_ns, &ilap_amount),
    F(ilap_block, samples_ns, ILAP_LIST_OF(&ilap_sample), ILAP_REQUIRED),
    F(ilap_block, span_ns, &ilap_positive), F(ilap_block, cpu_ns, &ilap_positive),
    F(ilap_block, requests, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_block, items, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_block, tokens, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_block, audio_ns, ILAP_LIST_OF(&ilap_amount)), F(ilap_block, wait_ns, &ilap_amount),
    F(ilap_block, threads, &ilap_positive), F(ilap_block, stolen_ns, &ilap_positive),
    F(ilap_block, other_load_cpus, &ilap_real), F(ilap_block, disturbed_by, &ilap_text),
    F(ilap_block, submit_ns, ILAP_LIST_OF(&ilap_amount)),
    F(ilap_block, token_ns, ILAP_LIST_OF(ILAP_LIST_OF(&ilap_amount))),
    F(ilap_block, phases, ILAP_LIST_OF(&phase_form)),
    F(ilap_block, first_call, ILAP_LIST_OF(&ilap_moment_form)),
    F(ilap_block, pause_ns, &ilap_amount), F(ilap_block, idle_cpu_ns, &ilap_amount),
    F(ilap_block, after_ns, ILAP_LIST_OF(&ilap_sample)), F(ilap_block, bisects, &ilap_switch));

static const ilap_form growth_form =
    ILAP_RECORD(ilap_growth, NULL,
                "What the peak memory gained after the first round, or after two passes over the "
                "requests, in how many calls.",
                F(ilap_growth, bytes, &ilap_amount, ILAP_REQUIRED),
                F(ilap_growth, calls, &ilap_amount, ILAP_REQUIRED));

const ilap_form ilap_launch_form = ILAP_RECORD(
    ilap_launch, "launch", "One fresh process.", F(ilap_launch, start_position, &ilap_amount),
    F(ilap_launch, cpus, &ilap_text), F(ilap_launch, load_ns, &ilap_positive),
    F(ilap_launch, first_call_ns, &ilap_positive), F(ilap_launch, peak_rss_bytes, &ilap_positive),
    F(ilap_launch, gpu_memory_bytes, &ilap_positive),
    F(ilap_launch, other_gpu_processes, &ilap_positive),
    F(ilap_launch, gpu_states, ILAP_LIST_OF(&ilap_gpu_state_form)),
    F(ilap_launch, sensor_windows, ILAP_LIST_OF(&ilap_sensor_window_form)),
    F(ilap_launch, growth, &growth_form), F(ilap_launch, warmup_calls, &ilap_amount),
    F(ilap_launch, warmup_cut_short, &ilap_switch), F(ilap_launch, skips_rewarm, &ilap_switch),
    F(ilap_launch, blocks, ILAP_LIST_OF(&ilap_block_form), ILAP_REQUIRED),
    F(ilap_launch, other_blocks, ILAP_LIST_OF(&ilap_block_form)));
