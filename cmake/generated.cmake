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
