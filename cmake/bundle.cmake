# Installs the libraries that the program needs beside it.

if(INFERLAP_BUNDLE)
  set_target_properties(server PROPERTIES INSTALL_RPATH "$ORIGIN/lib")
endif()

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
