/* The part of GenAI's C interface that the adapter calls. Element types are numbered as ONNX
 * numbers them. No package has the header, so tests/declarations.py needs a copy of GenAI's source.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct OgaResult OgaResult;
typedef struct OgaConfig OgaConfig;
typedef struct OgaModel OgaModel;
typedef struct OgaGeneratorParams OgaGeneratorParams;
typedef struct OgaGenerator OgaGenerator;
typedef struct OgaTokenizer OgaTokenizer;
typedef struct OgaSequences OgaSequences;
typedef struct OgaTensor OgaTensor;

/* clang-format off */
#define OGA_FUNCTIONS(X) \
    X(void, OgaShutdown, (void)) \
    X(const char *, OgaResultGetError, (const OgaResult *)) \
    X(void, OgaDestroyResult, (OgaResult *)) \
    X(void, OgaDestroyString, (const char *)) \
    X(OgaResult *, OgaCreateConfig, (const char *, OgaConfig **)) \
    X(OgaResult *, OgaConfigClearProviders, (OgaConfig *)) \
    X(OgaResult *, OgaConfigAppendProvider, (OgaConfig *, const char *)) \
    X(OgaResult *, OgaConfigSetProviderOption, (OgaConfig *, const char *, const char *, \
                                                const char *)) \
    X(OgaResult *, OgaConfigOverlay, (OgaConfig *, const char *)) \
    X(void, OgaDestroyConfig, (OgaConfig *)) \
    X(OgaResult *, OgaCreateModelFromConfig, (const OgaConfig *, OgaModel **)) \
    X(OgaResult *, OgaModelGetDeviceType, (const OgaModel *, const char **)) \
    X(void, OgaDestroyModel, (OgaModel *)) \
    X(OgaResult *, OgaCreateGeneratorParams, (const OgaModel *, OgaGeneratorParams **)) \
    X(OgaResult *, OgaGeneratorParamsSetSearchNumber, (OgaGeneratorParams *, const char *, double)) \
    X(void, OgaDestroyGeneratorParams, (OgaGeneratorParams *)) \
    X(OgaResult *, OgaCreateGenerator, (const OgaModel *, const OgaGeneratorParams *, \
                                        OgaGenerator **)) \
    X(OgaResult *, OgaGenerator_AppendTokens, (OgaGenerator *, const int32_t *, size_t)) \
    X(OgaResult *, OgaGenerator_RewindTo, (OgaGenerator *, size_t)) \
    X(OgaResult *, OgaGenerator_GetLogits, (OgaGenerator *, OgaTensor **)) \
    X(OgaResult *, OgaGenerator_GetOutput, (const OgaGenerator *, const char *, OgaTensor **)) \
    X(OgaResult *, OgaGenerator_SetRuntimeOption, (OgaGenerator *, const char *, const char *)) \
    X(void, OgaDestroyGenerator, (OgaGenerator *)) \
    X(OgaResult *, OgaTensorGetType, (OgaTensor *, unsigned *)) \
    X(OgaResult *, OgaTensorGetShape, (OgaTensor *, int64_t *, size_t)) \
    X(OgaResult *, OgaTensorGetData, (OgaTensor *, void **)) \
    X(void, OgaDestroyTensor, (OgaTensor *)) \
    X(OgaResult *, OgaCreateTokenizer, (const OgaModel *, OgaTokenizer **)) \
    X(OgaResult *, OgaTokenizerEncode, (const OgaTokenizer *, const char *, OgaSequences *)) \
    X(void, OgaDestroyTokenizer, (OgaTokenizer *)) \
    X(OgaResult *, OgaCreateSequences, (OgaSequences **)) \
    X(size_t, OgaSequencesGetSequenceCount, (const OgaSequences *, size_t)) \
    X(const int32_t *, OgaSequencesGetSequenceData, (const OgaSequences *, size_t)) \
    X(void, OgaDestroySequences, (OgaSequences *))
/* clang-format on */
