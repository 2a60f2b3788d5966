# Two precompiled headers serve every target: one for Qt Core alone, one for Widgets.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
set(core_headers <algorithm> <chrono> <expected> <functional> <future> <map> <memory> <mutex> <optional> <ranges>
    <unordered_map> <vector> <QCoreApplication> <QDateTime> <QHash> <QLocale> <QObject> <QSet> <QString> <QTimeZone> <QUrl>
    <QVariant>)
add_library(redrive_core_headers OBJECT ${CMAKE_BINARY_DIR}/empty.cpp)
target_link_libraries(redrive_core_headers PRIVATE Qt6::Core)
target_precompile_headers(redrive_core_headers PRIVATE ${core_headers})
add_library(redrive_widget_headers OBJECT ${CMAKE_BINARY_DIR}/empty.cpp)
target_link_libraries(redrive_widget_headers PRIVATE Qt6::Widgets)
target_precompile_headers(redrive_widget_headers PRIVATE ${core_headers} <QApplication> <QBoxLayout> <QDialog>
    <QFutureWatcher> <QLabel> <QLineEdit> <QPainter> <QPushButton> <QStyledItemDelegate> <QTableView> <QTimer>)

file(GLOB_RECURSE resource_files CONFIGURE_DEPENDS ${CMAKE_SOURCE_DIR}/resources/*)
add_library(redrive_resources STATIC ${CMAKE_BINARY_DIR}/empty.cpp)
target_link_libraries(redrive_resources PRIVATE Qt6::Core)
qt_add_resources(redrive_resources resources PREFIX / BASE resources FILES ${resource_files})

# Gives `target` every source below `folder`. WIDGETS picks the larger precompiled header, MOC runs Qt's moc.
function(redrive_sources target folder)
    cmake_parse_arguments(arg "WIDGETS;MOC" "" "PUBLIC;PRIVATE" ${ARGN})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.h)
    target_sources(${target} PRIVATE ${sources})
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_MOC})
    if(arg_WIDGETS)
        target_precompile_headers(${target} REUSE_FROM redrive_widget_headers)
    else()
        target_precompile_headers(${target} REUSE_FROM redrive_core_headers)
    endif()
endfunction()

function(redrive_library name folder)
    add_library(redrive_${name} STATIC)
    redrive_sources(redrive_${name} ${folder} ${ARGN})
endfunction()
