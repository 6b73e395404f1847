cmake_minimum_required(VERSION 3.19)
project(inferlap VERSION 0.1.0 LANGUAGES C)

option(INFERLAP_TESTS "Build the tests, which need cmocka" OFF)
option(INFERLAP_WERROR "Treat warnings as errors" OFF)
option(INFERLAP_SANITIZE "Build with ASan and UBSan" OFF)
option(INFERLAP_FUZZ "Instrument for libFuzzer, which needs Clang" OFF)
option(INFERLAP_BUNDLE "Install the libraries that the program needs beside it, as a wheel must" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_definitions(_GNU_SOURCE _FILE_OFFSET_BITS=64 ILAP_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wno-format-nonliteral
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wno-missing-field-initializers)
if(CMAKE_C_COMPILER_ID MATCHES Clang)
  # Integer constants are enumerations here, and some meet doubles.
  add_compile_options(-Wno-enum-float-conversion)
endif()
if(INFERLAP_WERROR)
  add_compile_options(-Werror)
endif()
if(INFERLAP_SANITIZE)
  add_compile_options(-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()
if(INFERLAP_FUZZ)
  add_compile_options(-fsanitize=fuzzer-no-link)
endif()

include(cmake/libraries.cmake)

# The build tree has the layout of an installed one, less the bin folder.
set(LIBEXEC libexec/inferlap)
set(LIBEXEC_BUILD ${PROJECT_BINARY_DIR}/${LIBEXEC})
if(SKBUILD AND WIN32)
  set(PROGRAM_FOLDER Scripts)
else()
  set(PROGRAM_FOLDER bin)
endif()

function(list_sources variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

include(cmake/platform.cmake)

# What the worker may use. It links nothing but libc, so it cannot clash with a vendor's libraries.
list_sources(sources src/core/base src/core/platform ${PLATFORM_FOLDERS} src/measuring/protocol)
add_library(inferlap_base STATIC ${sources})
target_include_directories(inferlap_base PUBLIC include src)
target_link_libraries(inferlap_base PUBLIC native Threads::Threads)

list_sources(sources src/measuring/worker)
add_executable(inferlap-worker ${sources} ${PROGRAM_RESOURCES})
target_link_libraries(inferlap-worker PRIVATE inferlap_base ${CMAKE_DL_LIBS})
set_target_properties(inferlap-worker PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${LIBEXEC_BUILD})

# The same worker, for a Python interpreter to load.
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(inferlap-worker-library MODULE ${sources})
target_link_libraries(inferlap-worker-library PRIVATE inferlap_base ${CMAKE_DL_LIBS})
set_target_properties(inferlap-worker-library PROPERTIES
    EXPORT_COMPILE_COMMANDS OFF # or clang-tidy reads each file twice
    OUTPUT_NAME inferlap-worker PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${LIBEXEC_BUILD})

# A new engine's or experiment's folder is found without a change here.
list_sources(sources src/core/document src/core/stats src/core/tensor src/discovery src/sensors
             src/formats src/plan src/inputs src/requests src/result src/measures src/measuring/runner
             src/measuring/job src/render/* src/history src/suite src/catalog engines/* experiments/*)
add_library(inferlap_core STATIC ${sources})
target_include_directories(inferlap_core PUBLIC .)
target_link_libraries(inferlap_core PUBLIC inferlap_base deps::jansson deps::yaml deps::crypto deps::png
                      deps::jpeg deps::zip deps::expat deps::sndfile deps::samplerate
                      m ${CMAKE_DL_LIBS} $<TARGET_NAME_IF_EXISTS:deps::iconv>)

list_sources(sources src/cli)
add_executable(inferlap ${sources} ${PROGRAM_RESOURCES})
target_link_libraries(inferlap PRIVATE inferlap_core)

# An adapter sees nothing of inferlap but adapter.h and native.h. It ends in .so on every system:
# on Windows, an onnxruntime.dll of ours would be taken for the runtime's.
function(add_adapter name folder)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE native ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

# What the adapters share. The first folder ships as source too.
list_sources(sources engines/kit/common-source engines/kit/loading)
add_library(adapter_kit STATIC ${sources})
target_include_directories(adapter_kit PUBLIC include engines engines/kit/common-source engines/kit/loading)
target_link_libraries(adapter_kit PUBLIC native)

file(GLOB folders CONFIGURE_DEPENDS engines/*/adapter)
foreach(folder ${folders})
  string(REGEX REPLACE ".*/(.*)/adapter$" "\\1" engine ${folder})
  list_sources(sources engines/${engine}/adapter)
  add_adapter(${engine} ${LIBEXEC_BUILD} ${sources})
  target_link_libraries(${engine} PRIVATE adapter_kit)
  install(TARGETS ${engine} DESTINATION ${LIBEXEC})
endforeach()

target_link_libraries(onnxruntime PRIVATE Threads::Threads)

target_link_libraries(server PRIVATE deps::jansson m)
target_include_directories(server SYSTEM PRIVATE ${curl_INCLUDE_DIR})
target_compile_definitions(server PRIVATE CURL_LIBRARY="${CURL_RUNTIME_NAME}")

# These adapters ship as source, to be compiled against the user's own headers or run in their Python.
file(GLOB shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    engines/*/*-source/*.[ch] engines/*/*-source/*.py)
foreach(file ${shipped})
  string(REGEX REPLACE "^engines/(.*)-source/.*" "\\1" folder ${file})
  string(REPLACE "/adapter" "" folder ${folder})
  string(REPLACE "/" "-" folder ${folder})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${LIBEXEC_BUILD}/${folder}/${name} COPYONLY)
  install(FILES ${file} DESTINATION ${LIBEXEC}/${folder})
endforeach()
foreach(file ${NATIVE_FILES})
  get_filename_component(name ${file} NAME)
  configure_file(${file} ${LIBEXEC_BUILD}/native/${name} COPYONLY)
  install(FILES ${file} DESTINATION ${LIBEXEC}/native)
endforeach()
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    include/*.h python/*.py python/*.typed profiles/*.yaml schema/*.json)
foreach(file ${shipped})
    configure_file(${file} ${LIBEXEC_BUILD}/${file} COPYONLY)
endforeach()
install(DIRECTORY include python profiles schema
    DESTINATION ${LIBEXEC} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/inferlap DESTINATION include)
install(TARGETS inferlap DESTINATION ${PROGRAM_FOLDER})
install(TARGETS inferlap-worker inferlap-worker-library DESTINATION ${LIBEXEC})

include(cmake/bundle.cmake)
include(cmake/generated.cmake)

if(INFERLAP_TESTS)
  add_executable(write_schema tools/write_schema.c)
  target_link_libraries(write_schema PRIVATE inferlap_core)
  enable_testing()
  add_subdirectory(tests)
endif()
