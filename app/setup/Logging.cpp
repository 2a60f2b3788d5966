#include "app/setup/Logging.h"

#include "core/domain/PrivateFiles.h"

#include <spdlog/sinks/rotating_file_sink.h>

#include <spdlog/logger.h>

#include <atomic>
#include <iostream>

namespace redrive {

namespace {

/// Never destroyed, because other threads may log while the program exits.
auto& currentLogger() {
    static auto* logger = new std::atomic<std::shared_ptr<spdlog::logger>>;
    return *logger;
}

std::atomic<bool> echoing = false;

void logQtMessage(QtMsgType type, const QMessageLogContext& context, const QString& message) {
    const auto level = type == QtDebugMsg     ? spdlog::level::debug
                       : type == QtInfoMsg    ? spdlog::level::info
                       : type == QtWarningMsg ? spdlog::level::warn
                                              : spdlog::level::err;
    const std::string line =
        std::string(context.category ? context.category : "default") + ": " + message.simplified().toStdString();
    currentLogger().load()->log(level, spdlog::string_view_t(line));
    if (type == QtFatalMsg)
        std::cerr << line << '\n';
    else if (type == QtWarningMsg && echoing)
        std::cerr << message.toStdString() + '\n';
}

} // namespace

void echoWarnings(bool on) {
    echoing = on;
}

void startLogging(const QString& folder, const QString& name) {
    constexpr size_t FileSize = 5 << 20;
    constexpr size_t OlderFiles = 4;
    if (const Result<> made = makePrivateFolder(folder); !made) {
        std::cerr << made.error().message.toStdString() << '\n';
        return;
    }
    try {
        const std::string path = (folder + '/' + name + ".log").toStdString();
        auto logger = std::make_shared<spdlog::logger>(
            name.toStdString(), std::make_shared<spdlog::sinks::rotating_file_sink_mt>(path, FileSize, OlderFiles));
        logger->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
        logger->flush_on(spdlog::level::info);
        currentLogger().store(std::move(logger));
        qInstallMessageHandler(logQtMessage);
    } catch (const spdlog::spdlog_ex& error) {
        std::cerr << error.what() << '\n';
    }
}

} // namespace redrive
