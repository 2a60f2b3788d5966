#include "core/engine/policies/Program.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"

#include <QDeadlineTimer>
#include <QDir>
#include <QProcess>
#include <QStandardPaths>

#include <csignal>

namespace redrive::engine::policies {

using namespace std::chrono_literals;

Result<QString> Program::run(const QByteArray& input) const {
    constexpr qsizetype LongestOutput = 1000;
    QProcess process;
    process.setWorkingDirectory(folder);
    process.setStandardErrorFile(QProcess::nullDevice());
    // The engine's threads block the stop signals, and a child would inherit that.
    process.setChildProcessModifier([] {
        sigset_t none;
        sigemptyset(&none);
        pthread_sigmask(SIG_SETMASK, &none, nullptr);
    });
    process.start(command.first(), command.sliced(1));
    if (!process.waitForStarted())
        return fail(ErrorCode::Unavailable, Text::tr("Cannot run %1: %2").arg(command.first(), process.errorString()));
    process.write(input);
    process.closeWriteChannel();
    QByteArray output;
    for (const QDeadlineTimer deadline(timeout); process.state() != QProcess::NotRunning;) {
        if (deadline.hasExpired()) {
            process.kill();
            process.waitForFinished();
            return fail(ErrorCode::OutcomeUnknown,
                        Text::tr("%1 did not end within %2.").arg(command.first(), durationText(timeout)));
        }
        process.waitForFinished(20);
        output = (output + process.readAll()).left(LongestOutput);
    }
    if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != 0)
        return fail(ErrorCode::Refused,
                    Text::tr("%1 ended with status %2.").arg(command.first(), QString::number(process.exitCode())));
    return QString::fromUtf8(output).section('\n', 0, 0).trimmed();
}

Programs readPrograms(const Section& section) {
    Programs programs;
    for (const QString& className : section.keys()) {
        const Section settings = section.section(className);
        Program program{settings.texts("command"), section.folder(), settings.seconds("timeout", 30s, 1ms)};
        const QString given = program.command.value(0);
        const QString found =
            QStandardPaths::findExecutable(given.contains('/') ? QDir(program.folder).absoluteFilePath(given) : given);
        if (given.isEmpty() || found.isEmpty()) {
            settings.mistake("command", Text::tr("\"command\" must start with a program that can be run, as in "
                                                 "[\"./notify\", \"--urgent\"]; \"%1\" cannot.")
                                            .arg(given));
            continue;
        }
        program.command.first() = found;
        programs.insert(className, program);
    }
    return programs;
}

} // namespace redrive::engine::policies
