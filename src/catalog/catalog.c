#include "catalog/catalog.h"

#include "history/view.h"
#include "measures/asked.h"
#include "measuring/job/devices.h"
#include "measuring/job/experiment.h"
#include "plan/command_settings.h"
#include "plan/language.h"
#include "plan/variant_settings.h"
#include "render/text/devices.h"
#include "render/text/diff.h"
#include "render/text/suite.h"
#include "result/json.h"
#include "suite/settings.h"

const char ilap_how_to_get_a_runtime[] =
    "Run 'pip install onnxruntime', or name a runtime with --runtime. 'inferlap devices --engine "
    "NAME' says how to get another.";

/* Declares a descriptor that its own folder defines, and adds it. */
#define ADD(kind, descriptor)                                                                      \
    extern const ilap_##kind descriptor;                                                           \
    ilap_add_##kind(&descriptor)

void ilap_register_all(void) {
    ilap_json_install();

    /* A model's file goes to the first engine that recognises it. A script could start with any
     * other format's mark, so it is tried first. */
    ADD(engine, ilap_python);
    ADD(engine, ilap_onnxruntime);
    ADD(engine, ilap_llama);
    ADD(engine, ilap_ggml);
    ADD(engine, ilap_litert);
    ADD(engine, ilap_tflite);
    ADD(engine, ilap_openvino);
    ADD(engine, ilap_genai);
    ADD(engine, ilap_torch);
    ADD(engine, ilap_executorch);
    ADD(engine, ilap_c_target);
    ADD(engine, ilap_server_of_openai);
    ADD(engine, ilap_server_of_kserve);
    ADD(device, ilap_tenstorrent);

    ADD(experiment, ilap_run_experiment);
    ADD(experiment, ilap_throughput_experiment);
    ADD(experiment, ilap_tune_experiment);
    ADD(experiment, ilap_idle_experiment);
    ADD(experiment, ilap_phases_experiment);
    ADD(experiment, ilap_profile_experiment);
    ADD(experiment, ilap_dispatch_experiment);

    ilap_add_result_kind(&ilap_devices_kind);
    ilap_add_result_kind(&ilap_suite_kind);
    ilap_add_result_kind(&ilap_diff_kind);
    ilap_add_result_kind(&ilap_history_kind);

    ilap_add_settings(&ilap_variant_settings);
    ilap_add_settings(&ilap_input_settings);
    ilap_add_settings(&ilap_request_settings);
    ilap_add_settings(&ilap_language_settings);
    ilap_add_settings(&ilap_capture_settings);
    ilap_add_settings(&ilap_sampling_settings);
    ilap_add_settings(&ilap_suite_settings);
    ilap_add_settings(&ilap_devices_settings);
    ilap_add_settings(&ilap_asked_settings);
    ilap_add_settings(&ilap_report_settings);
}
