# Builds for Apple silicon on Linux, after `tools/setup.sh macos`. Zig brings Apple's C headers.
get_filename_component(cross ${CMAKE_CURRENT_LIST_DIR}/../../build/cross/macos ABSOLUTE)
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_C_COMPILER ${cross}/bin/cc)
set(CMAKE_CXX_COMPILER ${cross}/bin/cc)
set(CMAKE_AR ${cross}/bin/ar CACHE FILEPATH "")
set(CMAKE_RANLIB ${cross}/bin/ranlib CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH ${cross}/conda ${cross}/built)
include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)

# Zig does not know -bundle, and would put its own iconv.h before one from a system folder.
set(CMAKE_MODULE_LINKER_FLAGS_INIT -shared)
set(CMAKE_NO_SYSTEM_FROM_IMPORTED ON)

# Nothing here can change a library's names once it is linked.
set(CMAKE_INSTALL_NAME_TOOL false CACHE FILEPATH "")
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
