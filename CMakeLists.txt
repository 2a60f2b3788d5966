cmake_minimum_required(VERSION 4.4)
project(Redrive VERSION 0.1.0 LANGUAGES CXX)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
    message(FATAL_ERROR "Redrive needs GCC 16, and ${CMAKE_CXX_COMPILER} is ${CMAKE_CXX_COMPILER_VERSION}.")
endif()

option(REDRIVE_TESTS "Build the tests" ON)
option(REDRIVE_WERROR "Treat warnings as errors" OFF)
option(REDRIVE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
# Compiling sources in batches makes a clean build four times faster. Names in unnamed namespaces must therefore differ
# within a target.
option(CMAKE_UNITY_BUILD "Compile sources in batches" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 20 CACHE STRING "Sources a batch")

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG -fno-semantic-interposition")

find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent Sql Network Widgets Svg Charts DBus Test)
find_package(Qt6Keychain REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(CLI11 REQUIRED)
find_package(CURL REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(PostgreSQL REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Kafka REQUIRED IMPORTED_TARGET rdkafka)
pkg_check_modules(Sodium REQUIRED IMPORTED_TARGET libsodium)
pkg_check_modules(XlsxWriter REQUIRED IMPORTED_TARGET xlsxwriter)

include_directories(${CMAKE_SOURCE_DIR})
add_compile_definitions(REDRIVE_VERSION="${PROJECT_VERSION}")
# Designated initialisers leave fields at their defaults on purpose. GCC takes a batched source for a header.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>
    $<$<BOOL:${REDRIVE_WERROR}>:-Werror>)
if(REDRIVE_SANITIZE)
    add_compile_options(-Og -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

include(packaging/Targets.cmake)

redrive_library(domain core/domain PUBLIC Qt6::Core PRIVATE simdjson::simdjson PkgConfig::Sodium)
redrive_library(sql core/sql PUBLIC redrive_domain PRIVATE Qt6::Sql PostgreSQL::PostgreSQL SQLite3::SQLite3 redrive_resources)
redrive_library(engine core/engine PUBLIC redrive_sql PRIVATE PkgConfig::Sodium CURL::libcurl
    tomlplusplus::tomlplusplus)
target_link_libraries(redrive_engine PRIVATE Boost::headers csv qpid-proton-cpp PkgConfig::Kafka)
redrive_library(server core/server PUBLIC redrive_engine PRIVATE Boost::headers OpenSSL::SSL)
redrive_library(client core/client PUBLIC redrive_sql PRIVATE CURL::libcurl Qt6::Network Qt6Keychain::Qt6Keychain csv)
redrive_library(desk core/desk PUBLIC redrive_client PRIVATE PkgConfig::XlsxWriter)

redrive_library(setup app/setup PUBLIC redrive_sql PRIVATE redrive_server spdlog::spdlog)

add_executable(redrivectl)
redrive_sources(redrivectl app/ctl PRIVATE redrive_setup redrive_desk CLI11::CLI11)
# A seventh of a busy engine's time goes to the C library's allocator.
if(NOT REDRIVE_SANITIZE)
    find_library(Jemalloc jemalloc REQUIRED)
    target_link_libraries(redrivectl PRIVATE -Wl,--push-state,--no-as-needed ${Jemalloc} -Wl,--pop-state)
endif()

redrive_library(models ui/models MOC PUBLIC redrive_desk)
redrive_library(widgets ui/widgets WIDGETS MOC PUBLIC redrive_models Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg redrive_resources)
redrive_library(screens ui/screens WIDGETS MOC PUBLIC redrive_widgets)
redrive_library(shell ui/shell WIDGETS MOC PUBLIC redrive_screens)

add_executable(redrive)
redrive_sources(redrive app/window WIDGETS PRIVATE Qt6::DBus redrive_shell redrive_setup redrive_engine)

if(REDRIVE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

include(packaging/Package.cmake)
