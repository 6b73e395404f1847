# Builds for 64-bit Windows on Debian, after `tools/setup.sh windows`.
get_filename_component(cross ${CMAKE_CURRENT_LIST_DIR}/../../build/cross/windows ABSOLUTE)
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
set(CMAKE_RC_COMPILER x86_64-w64-mingw32-windres)
set(CMAKE_FIND_ROOT_PATH ${cross}/conda/Library ${cross}/built)
include(${CMAKE_CURRENT_LIST_DIR}/search.cmake)

# Debian's compiler links the old msvcrt.dll, which has no UTF-8. That folder has the Universal CRT
# under the old one's name. Its winpthreads calls one function by the old name too.
set(CMAKE_C_FLAGS_INIT "-D_UCRT -D__MSVCRT_VERSION__=0xE00")
add_link_options(-L${cross}/crt -static -Wl,-u,__intrinsic_setjmp,--defsym,_setjmp=__intrinsic_setjmp)
