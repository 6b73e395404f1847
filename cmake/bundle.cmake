# Installs the libraries that the program needs with it, and their licences. A wheel needs that, and
# so does any tree for Windows.

if(NOT INFERLAP_BUNDLE AND NOT WIN32)
  return()
endif()

if(WIN32)
  set(libraries_folder ${PROGRAM_FOLDER})
else()
  set(libraries_folder ${LIBEXEC}/lib)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  # Unlike the newer kind of run path, this one also serves the libraries' own needs.
  target_link_options(inferlap PRIVATE -Wl,--disable-new-dtags)
  set_target_properties(inferlap PROPERTIES INSTALL_RPATH "$ORIGIN/../${LIBEXEC}/lib")
  set_target_properties(server PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
  if(SKBUILD)
    find_program(PATCHELF patchelf REQUIRED)
  endif()
endif()

find_package(Python3 REQUIRED COMPONENTS Interpreter)
install(CODE "
  set(program [[$<TARGET_FILE:inferlap>]])
  set(libraries_folder [[${libraries_folder}]])
  set(patchelf [[${PATCHELF}]])
  set(system ${CMAKE_SYSTEM_NAME})
  set(CMAKE_OBJDUMP [[${CMAKE_OBJDUMP}]])
  set(curl_dll [[${CURL_DLL}]])
  set(jansson_library [[${jansson_LIBRARY}]])
  set(python [[${Python3_EXECUTABLE}]])
  include([[${PROJECT_SOURCE_DIR}/cmake/copy_libraries.cmake]])")
