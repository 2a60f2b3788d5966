redrive_library(test_support support/core PUBLIC redrive_sql Qt6::Test)
redrive_library(test_engine support/engine PUBLIC redrive_test_support redrive_server PRIVATE CURL::libcurl)
redrive_library(test_desk support/desk PUBLIC redrive_test_engine redrive_desk PRIVATE Qt6::Network)

# One program a folder, holding all of its test classes.
function(redrive_tests folder)
    add_executable(${folder}_tests)
    redrive_sources(${folder}_tests ${folder} MOC PUBLIC redrive_test_support ${ARGN})
    add_test(NAME ${folder} COMMAND ${folder}_tests)
    set_tests_properties(${folder} PROPERTIES TIMEOUT 900 ENVIRONMENT QT_QPA_PLATFORM=offscreen)
endfunction()

redrive_tests(domain)
redrive_tests(sql)
redrive_tests(engine PRIVATE redrive_test_engine)
redrive_tests(server PRIVATE redrive_test_engine redrive_setup Qt6::Network)
redrive_tests(crash PRIVATE redrive_test_engine)
add_dependencies(server_tests redrivectl)
add_dependencies(crash_tests redrivectl)
redrive_tests(desk redrive_test_desk)
redrive_tests(ctl redrive_test_desk)
add_dependencies(ctl_tests redrivectl)

# The programs behind "tests/bench/run triage".
add_executable(desk_bench)
redrive_sources(desk_bench bench/desk PRIVATE redrive_desk)
add_executable(window_bench)
redrive_sources(window_bench bench/window WIDGETS PRIVATE redrive_shell)

add_test(NAME layout COMMAND ${CMAKE_COMMAND} -DROOT=${CMAKE_SOURCE_DIR} -P ${CMAKE_CURRENT_SOURCE_DIR}/layout/Includes.cmake)
