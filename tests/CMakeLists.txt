require_library(cmocka cmocka.h libcmocka-dev libcmocka-devel cmocka cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  list(FILTER unit_tests EXCLUDE REGEX test_machine) # it reads a made-up /proc
endif()
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source} ${PROGRAM_RESOURCES})
  target_link_libraries(${name} PRIVATE inferlap_core deps::cmocka)
  target_compile_options(${name} PRIVATE -Wno-deprecated-declarations) # cmocka 2 renamed some macros
  add_test(NAME ${name} COMMAND ${name})
endforeach()

if(WIN32)
  add_adapter(windows_puppet ${CMAKE_CURRENT_BINARY_DIR} doubles/windows_puppet.c)
endif()
if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL Linux)
  return()
endif()

# Beside the program, where they find the schema as it does.
set(fuzz_sources fuzz/targets.c fuzz/binary.c fuzz/text.c fuzz/mutate.c)
if(INFERLAP_FUZZ)
  set(driver libfuzzer)
  add_executable(libfuzzer fuzz/libfuzzer.c ${fuzz_sources})
  target_link_options(libfuzzer PRIVATE -fsanitize=fuzzer)
else()
  set(driver replay)
  add_executable(replay fuzz/replay.c ${fuzz_sources})
endif()
target_link_libraries(${driver} PRIVATE inferlap_core)
set_target_properties(${driver} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_adapter(puppet ${CMAKE_CURRENT_BINARY_DIR} doubles/puppet.c)
target_link_libraries(puppet PRIVATE Threads::Threads)

add_adapter(vendor_onnxruntime ${CMAKE_CURRENT_BINARY_DIR} doubles/vendor_onnxruntime.c)
target_include_directories(vendor_onnxruntime PRIVATE ../engines)

add_adapter(intel_cpu ${CMAKE_CURRENT_BINARY_DIR} doubles/intel_cpu.c)
target_include_directories(intel_cpu PRIVATE ../engines)

add_adapter(cuda_provider ${CMAKE_CURRENT_BINARY_DIR} doubles/cuda_runtime.c)
add_library(cudart SHARED doubles/cuda_runtime.c)
set_target_properties(cudart PROPERTIES SOVERSION 99)
target_compile_definitions(cuda_provider PRIVATE PROVIDER)
target_link_libraries(cuda_provider PRIVATE -Wl,--no-as-needed cudart)
set_target_properties(cuda_provider PROPERTIES SKIP_BUILD_RPATH ON)

add_adapter(hooks ${CMAKE_CURRENT_BINARY_DIR} doubles/hooks.c)
target_include_directories(hooks BEFORE PRIVATE abi/released)

add_adapter(surroundings ${CMAKE_CURRENT_BINARY_DIR} doubles/surroundings.c)

add_adapter(gpu_tools ${CMAKE_CURRENT_BINARY_DIR} doubles/gpu_tools.c)
target_link_options(gpu_tools PRIVATE -Wl,-soname,libcuda.so.1)

add_adapter(cuda_driver ${CMAKE_CURRENT_BINARY_DIR} doubles/cuda_driver.c)
target_include_directories(cuda_driver PRIVATE ../src)
target_link_options(cuda_driver PRIVATE -Wl,-soname,libcuda.so.1)

add_adapter(sensors ${CMAKE_CURRENT_BINARY_DIR} doubles/sensors.c)
target_include_directories(sensors PRIVATE ../src)
target_link_libraries(sensors PRIVATE m)
target_link_options(sensors PRIVATE -Wl,-soname,libnvidia-ml.so.1)

if(INFERLAP_SANITIZE)
  # ASan must find the C++ runtime at start-up, or it dies at a runtime's first exception.
  target_link_options(inferlap-worker PRIVATE -Wl,--no-as-needed -l:libstdc++.so.6)
else()
  # The statistics as a library that Python can call, to hold them against SciPy.
  list_sources(sources ../src/core/stats ../src/core/base)
  add_library(stats SHARED ${sources})
  target_include_directories(stats PRIVATE ../src)
  target_link_libraries(stats PRIVATE native m)
  set_target_properties(stats PROPERTIES C_VISIBILITY_PRESET default EXPORT_COMPILE_COMMANDS OFF)
endif()
