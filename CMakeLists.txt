cmake_minimum_required(VERSION 3.18)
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

# Defines the target deps::NAME, or says which package to install.
function(require_library name header debian fedora homebrew)
    find_path(${name}_INCLUDE_DIR ${header})
    if(INFERLAP_BUNDLE)
        # The licences ask that their notices go with a binary.
        install(FILES /usr/share/doc/${debian}/copyright
            DESTINATION share/doc/inferlap/bundled RENAME ${debian} OPTIONAL)
    endif()
    find_library(${name}_LIBRARY ${name})
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing. Run 'apt install ${debian}', "
            "'dnf install ${fedora}' or 'brew install ${homebrew}'.")
  endif()
  add_library(deps::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(deps::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

require_library(jansson jansson.h libjansson-dev jansson-devel jansson)
require_library(yaml yaml.h libyaml-dev libyaml-devel libyaml)
require_library(crypto openssl/evp.h libssl-dev openssl-devel openssl)
require_library(zip zip.h libzip-dev libzip-devel libzip)
require_library(expat expat.h libexpat1-dev expat-devel expat)
require_library(png png.h libpng-dev libpng-devel libpng)
require_library(jpeg jpeglib.h libjpeg-dev libjpeg-turbo-devel jpeg-turbo)
require_library(sndfile sndfile.h libsndfile1-dev libsndfile-devel libsndfile)
require_library(samplerate samplerate.h libsamplerate0-dev libsamplerate-devel libsamplerate)
require_library(curl curl/curl.h libcurl4-openssl-dev libcurl-devel curl)

# The build tree has the layout of an installed one, less the bin folder.
set(LIBEXEC libexec/inferlap)
set(LIBEXEC_BUILD ${PROJECT_BINARY_DIR}/${LIBEXEC})

function(list_sources variable)
  list(TRANSFORM ARGN APPEND /*.c)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  if(APPLE)
    list(FILTER sources EXCLUDE REGEX "/linux\\.c$")
  else()
    list(FILTER sources EXCLUDE REGEX "/macos\\.c$")
  endif()
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# What the worker may use. It links nothing but libc, so it cannot clash with a vendor's libraries.
list_sources(sources src/core/base src/core/platform src/measuring/protocol)
add_library(inferlap_base STATIC ${sources})
target_include_directories(inferlap_base PUBLIC include src)
find_package(Threads REQUIRED)
target_link_libraries(inferlap_base PUBLIC Threads::Threads)

list_sources(sources src/measuring/worker)
add_executable(inferlap-worker ${sources})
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
             src/measuring/job src/render/* src/suite src/catalog engines/* experiments/*)
add_library(inferlap_core STATIC ${sources})
target_include_directories(inferlap_core PUBLIC .)
target_link_libraries(inferlap_core PUBLIC inferlap_base deps::jansson deps::yaml deps::crypto deps::png
                      deps::jpeg deps::zip deps::expat deps::sndfile deps::samplerate
                      m ${CMAKE_DL_LIBS} $<$<PLATFORM_ID:Darwin>:iconv>)

list_sources(sources src/cli)
add_executable(inferlap ${sources})
target_link_libraries(inferlap PRIVATE inferlap_core)

# An adapter sees adapter.h and nothing else of inferlap.
function(add_adapter name folder)
  add_library(${name} MODULE ${ARGN})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .so LIBRARY_OUTPUT_DIRECTORY ${folder})
endfunction()

# What the adapters share. The first folder ships as source too.
list_sources(sources engines/kit/common-source engines/kit/loading)
add_library(adapter_kit STATIC ${sources})
target_include_directories(adapter_kit PUBLIC include engines engines/kit/common-source engines/kit/loading)

file(GLOB folders CONFIGURE_DEPENDS engines/*/adapter)
foreach(folder ${folders})
  string(REGEX REPLACE ".*/(.*)/adapter$" "\\1" engine ${folder})
  list_sources(sources engines/${engine}/adapter)
  add_adapter(${engine} ${LIBEXEC_BUILD} ${sources})
  target_link_libraries(${engine} PRIVATE adapter_kit)
  install(TARGETS ${engine} DESTINATION ${LIBEXEC})
endforeach()

target_link_libraries(onnxruntime PRIVATE Threads::Threads)

# Only this adapter links libcurl, which is the system's own even in a wheel, for its certificates and its updates.
target_link_libraries(server PRIVATE deps::curl deps::jansson m)
if(INFERLAP_BUNDLE)
  set_target_properties(server PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
endif()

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
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
    include/*.h python/*.py python/*.typed profiles/*.yaml schema/*.json)
foreach(file ${shipped})
    configure_file(${file} ${LIBEXEC_BUILD}/${file} COPYONLY)
endforeach()
install(DIRECTORY include python profiles schema
    DESTINATION ${LIBEXEC} PATTERN __pycache__ EXCLUDE)
install(DIRECTORY include/inferlap DESTINATION include)
if(SKBUILD)
    install(TARGETS inferlap DESTINATION ${SKBUILD_SCRIPTS_DIR})
else()
    install(TARGETS inferlap DESTINATION bin)
endif()
install(TARGETS inferlap-worker inferlap-worker-library DESTINATION ${LIBEXEC})

if(INFERLAP_BUNDLE AND CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Unlike the newer kind of run path, this one also serves the libraries' own needs.
  target_link_options(inferlap PRIVATE -Wl,--disable-new-dtags)
  set_target_properties(inferlap PROPERTIES INSTALL_RPATH "$ORIGIN/../${LIBEXEC}/lib")
  install(CODE [[
    file(GET_RUNTIME_DEPENDENCIES EXECUTABLES $<TARGET_FILE:inferlap> RESOLVED_DEPENDENCIES_VAR needed
         PRE_EXCLUDE_REGEXES "^(libc|libm|libdl|libpthread|ld-linux)[.-]")
    foreach(library ${needed})
      get_filename_component(name ${library} NAME)
      get_filename_component(library ${library} REALPATH)
      file(INSTALL ${library} DESTINATION ${CMAKE_INSTALL_PREFIX}/libexec/inferlap/lib
           TYPE FILE RENAME ${name})
    endforeach()]])
  foreach(package zlib1g libbz2-1.0 libflac12 libvorbis0a libogg0 libopus0 libmpg123-0 libmp3lame0)
    install(FILES /usr/share/doc/${package}/copyright
        DESTINATION share/doc/inferlap/bundled RENAME ${package} OPTIONAL)
  endforeach()
endif()

# The program writes these from its own tables.
function(install_generated kind folder name)
    set(file ${PROJECT_BINARY_DIR}/generated/${name})
    add_custom_command(TARGET inferlap POST_BUILD COMMAND inferlap generate ${kind} > ${file})
    install(FILES ${file} DESTINATION share/${folder})
endfunction()

if(NOT CMAKE_CROSSCOMPILING AND NOT INFERLAP_SANITIZE)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    install_generated(man man/man1 inferlap.1)
    install_generated(bash bash-completion/completions inferlap)
    install_generated(zsh zsh/site-functions _inferlap)
    install_generated(fish fish/vendor_completions.d inferlap.fish)
endif()

if(INFERLAP_TESTS)
  add_executable(write_schema tools/write_schema.c)
  target_link_libraries(write_schema PRIVATE inferlap_core)
  enable_testing()
  add_subdirectory(tests)
endif()
