# The libraries that the program needs.

# The Python that builds a wheel may not be Homebrew's, and then knows nothing of its prefix.
if(APPLE AND NOT CMAKE_CROSSCOMPILING)
  list(APPEND CMAKE_PREFIX_PATH $ENV{HOMEBREW_PREFIX} /opt/homebrew /usr/local)
endif()

# Defines the target deps::NAME, or says which package to install.
function(require_library name header debian fedora homebrew msys2)
  find_path(${name}_INCLUDE_DIR ${header})
  # The last two are those of Microsoft's compiler.
  find_library(${name}_LIBRARY NAMES ${name} lib${name} lib${name}16)
  if(NOT ${name}_INCLUDE_DIR OR NOT ${name}_LIBRARY)
    message(FATAL_ERROR "lib${name} is missing. Run 'apt install ${debian}', "
            "'dnf install ${fedora}', 'brew install ${homebrew}' or "
            "'pacman -S mingw-w64-ucrt-x86_64-${msys2}'.")
  endif()
  add_library(deps::${name} UNKNOWN IMPORTED GLOBAL)
  set_target_properties(deps::${name} PROPERTIES IMPORTED_LOCATION "${${name}_LIBRARY}"
                        INTERFACE_INCLUDE_DIRECTORIES "${${name}_INCLUDE_DIR}")
endfunction()

require_library(jansson jansson.h libjansson-dev jansson-devel jansson jansson)
require_library(yaml yaml.h libyaml-dev libyaml-devel libyaml libyaml)
require_library(crypto openssl/evp.h libssl-dev openssl-devel openssl openssl)
require_library(zip zip.h libzip-dev libzip-devel libzip libzip)
require_library(expat expat.h libexpat1-dev expat-devel expat expat)
require_library(png png.h libpng-dev libpng-devel libpng libpng)
require_library(jpeg jpeglib.h libjpeg-dev libjpeg-turbo-devel jpeg-turbo libjpeg-turbo)
require_library(sndfile sndfile.h libsndfile1-dev libsndfile-devel libsndfile libsndfile)
require_library(samplerate samplerate.h libsamplerate0-dev libsamplerate-devel libsamplerate
                libsamplerate)
require_library(curl curl/curl.h libcurl4-openssl-dev libcurl-devel curl curl-winssl)
if(WIN32 OR APPLE)
  require_library(iconv iconv.h libc6-dev glibc-devel libiconv libiconv)
endif()

# libcurl is loaded by this name, and not linked. Windows has none of its own.
if(WIN32)
  find_file(CURL_DLL NAMES libcurl-4.dll libcurl.dll PATH_SUFFIXES bin REQUIRED)
  get_filename_component(CURL_RUNTIME_NAME ${CURL_DLL} NAME)
elseif(APPLE)
  set(CURL_RUNTIME_NAME /usr/lib/libcurl.4.dylib)
else()
  set(CURL_RUNTIME_NAME libcurl.so.4)
endif()
