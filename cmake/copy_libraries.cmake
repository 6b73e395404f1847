# Runs as the tree is installed. bundle.cmake sets its variables.

set(prefix "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}")
if(system STREQUAL Windows)
  set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
  set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
  get_filename_component(curl_folder "${curl_dll}" DIRECTORY)
  get_filename_component(jansson_folder "${jansson_library}/../../bin" ABSOLUTE)
  # The program's own needs are looked up here, since CMake would take a namesake in System32 first.
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${program}" OUTPUT_VARIABLE headers
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "DLL Name: [^\r\n]+" imports "${headers}")
  list(TRANSFORM imports REPLACE "DLL Name: " "")
  list(FILTER imports EXCLUDE REGEX "^(api|ext)-ms-")
  set(direct "${curl_dll}")
  foreach(name ${imports})
    file(GLOB found "${curl_folder}/${name}" "${jansson_folder}/${name}")
    list(APPEND direct ${found})
  endforeach()
  file(GET_RUNTIME_DEPENDENCIES LIBRARIES ${direct} DIRECTORIES "${curl_folder}" "${jansson_folder}"
       RESOLVED_DEPENDENCIES_VAR needed UNRESOLVED_DEPENDENCIES_VAR windows_own
       PRE_EXCLUDE_REGEXES "^(api|ext)-ms-" "^ucrtbase" POST_EXCLUDE_REGEXES "[Ss]ystem32")
  list(FILTER windows_own INCLUDE REGEX "^lib")
  if(windows_own)
    message(FATAL_ERROR "Cannot find ${windows_own}, which inferlap needs.")
  endif()
  list(APPEND needed ${direct})
  list(REMOVE_DUPLICATES needed)
else()
  # Every manylinux system has these, and macOS has all under /usr/lib.
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${program}" RESOLVED_DEPENDENCIES_VAR needed
       PRE_EXCLUDE_REGEXES "^(libc|libm|libdl|libpthread|librt|libresolv|libz|libgcc_s|ld-linux)[.-]"
                           "^/usr/lib/" "^/System/")
endif()

if(system STREQUAL Darwin)
  # It also rewrites the names by which they find each other, and signs them again.
  execute_process(COMMAND "${python}" -m delocate.cmd.delocate_path --lib-path "${libraries_folder}"
                          "${prefix}" COMMAND_ERROR_IS_FATAL ANY)
else()
  foreach(library ${needed})
    get_filename_component(name "${library}" NAME)
    get_filename_component(library "${library}" REALPATH)
    file(INSTALL "${library}" DESTINATION "${CMAKE_INSTALL_PREFIX}/${libraries_folder}"
         TYPE FILE RENAME "${name}")
    # auditwheel reads each library alone, and would add second copies of those that it needs.
    if(patchelf)
      execute_process(COMMAND "${patchelf}" --force-rpath --set-rpath "$ORIGIN"
                              "${prefix}/${libraries_folder}/${name}" COMMAND_ERROR_IS_FATAL ANY)
    endif()
  endforeach()
endif()

execute_process(COMMAND "${python}" "${CMAKE_CURRENT_LIST_DIR}/../tools/licences.py"
                        "${prefix}/share/doc/inferlap/bundled" ${needed} COMMAND_ERROR_IS_FATAL ANY)
