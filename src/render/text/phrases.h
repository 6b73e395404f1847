/* Parts of a result as words, for every kind of report. Each gives NULL when there is nothing to
 * say. */
#pragma once

#include "render/text/page.h"
#include "result/result.h"

const char *ilap_phrase_duration(ilap_arena *arena, double ns);
/* "[47.9, 48.6]", in the unit of the estimate's value. */
const char *ilap_phrase_time_interval(ilap_arena *arena, ilap_estimate time_ns);
/* "48.2 ms [47.9, 48.6]"; a change has its sign. */
const char *ilap_phrase_time(ilap_arena *arena, ilap_estimate time_ns, bool is_change);
/* "12.5%" */
const char *ilap_phrase_share(ilap_arena *arena, double share);
/* "3.1 ms · 12.5%" */
const char *ilap_phrase_part(ilap_arena *arena, double ns, double share);
const char *ilap_phrase_list(ilap_arena *arena, const ilap_strings *texts, const char *separator);
/* "a", "a and b", "a, b and 5 more" */
const char *ilap_phrase_few(ilap_arena *arena, const ilap_strings *names);
/* "1.46" */
const char *ilap_phrase_ratio(ilap_arena *arena, ilap_estimate ratio);
/* "[1.44, 1.48]", rounded outwards. */
const char *ilap_phrase_ratio_interval(ilap_arena *arena, ilap_estimate ratio);

/* "1.46 [1.44, 1.48]" */
const char *ilap_phrase_speedup(ilap_arena *arena, ilap_estimate ratio);
/* "3.2% slower", "1.8x faster" */
const char *ilap_phrase_change(ilap_arena *arena, double speedup);
/* "75.3 [74.1, 76.0]" */
const char *ilap_phrase_rate(ilap_arena *arena, ilap_estimate rate);

/* A variant's name, and what ran if that was a fallback: "npu" must not stand alone then. */
const char *ilap_phrase_label(ilap_arena *arena, const ilap_variant_result *variant);
/* "not run: ...", cut to fit a row. The whole message goes to stderr. */
const char *ilap_phrase_failure(ilap_arena *arena, const ilap_variant_result *variant);
/* "pp512", for a language model. */
const char *ilap_phrase_test(ilap_arena *arena, const ilap_variant_result *variant);

/* "job/model pp512 (threads=4)", for a variant as it is followed over time. All but its name may be
 * NULL. */
const char *ilap_phrase_followed(ilap_arena *arena, const char *job, const char *name,
                                 const char *test, const char *setup);
/* The same for a series of a history, with its experiment or perhaps its host if others have
 * another. */
const char *ilap_phrase_series(ilap_arena *arena, const ilap_result *history,
                               const ilap_history_series *series, bool with_host);

/* "onnxruntime 1.24.2" */
const char *ilap_phrase_runtime(ilap_arena *arena, const ilap_variant_result *variant);
/* "2 threads" */
const char *ilap_phrase_threads(ilap_arena *arena, const ilap_variant_result *variant);
/* "AMD EPYC (AVX2)" */
const char *ilap_phrase_cpu(ilap_arena *arena, const ilap_host_record *host);
/* "input_ids[1,128]" */
const char *ilap_phrase_tensor(ilap_arena *arena, const ilap_tensor_record *tensor);
/* All of a variant's inputs, with a run of one shape told once. */
const char *ilap_phrase_inputs(ilap_arena *arena, const ilap_variant_result *variant);

/* "cpu", "split: openvino 300, cpu 23", "cpu (asked: vitisai)" */
const char *ilap_phrase_placement(ilap_arena *arena, const ilap_variant_result *variant);
/* "cos 0.998, max error 0.12", from a variant's `output`. */
const char *ilap_phrase_output_figures(ilap_arena *arena, const ilap_output_check *output,
                                       const char *cosine_word, const char *error_word);

typedef const char *ilap_phrase(ilap_arena *arena, const ilap_variant_result *variant);

/* Whether every variant that has this phrase has the same one, which is then put in `shared`. */
bool ilap_phrase_is_shared(ilap_arena *arena, const ilap_result *result, ilap_phrase *phrase,
                           const char **shared);

ilap_style ilap_style_of_verdict(ilap_verdict verdict);
