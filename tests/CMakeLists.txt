require_library(cmocka cmocka.h libcmocka-dev libcmocka-devel cmocka)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE inferlap_core deps::cmocka)
  add_test(NAME ${name} COMMAND ${name})
endforeach()

find_package(Threads REQUIRED)
add_adapter(puppet ${CMAKE_CURRENT_BINARY_DIR} doubles/puppet.c)
target_link_libraries(puppet PRIVATE Threads::Threads)

add_adapter(vendor_onnxruntime ${CMAKE_CURRENT_BINARY_DIR} doubles/vendor_onnxruntime.c)
target_include_directories(vendor_onnxruntime PRIVATE ../adapters)

add_adapter(gpu_tools ${CMAKE_CURRENT_BINARY_DIR} doubles/gpu_tools.c)
target_link_options(gpu_tools PRIVATE -Wl,-soname,libcuda.so.1)

if(INFERLAP_SANITIZE)
  # ASan must find the C++ runtime at start-up, or it dies at a runtime's first exception.
  target_link_options(inferlap-worker PRIVATE -Wl,--no-as-needed -l:libstdc++.so.6)
else()
  # The statistics as a library that Python can call, to hold them against SciPy.
  list_sources(sources ../src/stats ../src/base)
  add_library(stats SHARED ${sources})
  target_include_directories(stats PRIVATE ../src)
  target_link_libraries(stats PRIVATE m)
  set_target_properties(stats PROPERTIES C_VISIBILITY_PRESET default)
endif()
