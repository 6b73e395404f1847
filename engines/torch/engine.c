#include "engines/python/engine.h"
#include "engines/torch/exported.h"
#include "engines/torch/script.h"
#include "engines/torch/tuning.h"
#include "plan/variant.h"

extern const ilap_engine ilap_torch;

static const ilap_library library = {
    .name = "torch",
    .file = "torch",
    .is_module = true,
    .remedy = "Run 'pip install torch', or name its environment with --runtime."};

static const ilap_setting compile_setting =
    ILAP_SETTING("compile", NULL,
                 "run it through torch.compile, or freeze a TorchScript module; --sweep "
                 "compile=0,1 compares with eager",
                 .type = ILAP_VALUE_BOOL, .default_text = "false",
                 .traits = ILAP_PER_VARIANT | ILAP_SWEEPS, .engine = &ilap_torch);
static const ilap_setting *const setting_list[] = {&compile_setting, NULL};
static const ilap_setting_group settings = {"PyTorch", ILAP_SECTION_ENGINES, setting_list, "torch"};

static unsigned traits_with(const ilap_assignments *given) {
    return ilap_is_on(given, &compile_setting) ? ILAP_COMPILES_ON_LOAD : ILAP_LOADS_IN_PARALLEL;
}

const ilap_engine ilap_torch = {.name = "torch",
                                .formats = {&ilap_torch_exported_format, &ilap_torch_script_format},
                                .settings = &settings,
                                ILAP_PYTHON_DRIVEN(ILAP_HAS_PROFILER),
                                .traits_with = traits_with,
                                .tuning = &ilap_torch_tuning,
                                .library = &library};
