# The libraries that the program needs.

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
