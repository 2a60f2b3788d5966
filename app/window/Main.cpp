#include "app/setup/Process.h"
#include "app/window/Launcher.h"
#include "core/domain/Text.h"
#include "ui/screens/team/HandoverPdf.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QFileInfo>
#include <QTextStream>
#include <QTranslator>

using namespace redrive;

namespace {

constexpr int WrongUse = 2;

/// What the command line names, or else what was used last.
Result<std::optional<window::Source>> chosenSource(const QCommandLineParser& line) {
    if (!line.positionalArguments().isEmpty())
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Unexpected argument '%1'.").arg(line.positionalArguments().first()));
    if (int(line.isSet("connection")) + int(line.isSet("url")) + int(line.isSet("data")) > 1)
        return fail(ErrorCode::InvalidInput, Text::tr("Give only one of --connection, --url and --data."));
    for (const char* option : {"user", "tenant", "sql", "team"}) {
        if (line.isSet(option) && !line.isSet("url"))
            return fail(ErrorCode::InvalidInput, Text::tr("--%1 goes with --url.").arg(option));
    }
    if (line.isSet("data"))
        return window::Source{.dataFolder = QFileInfo(line.value("data")).absoluteFilePath()};
    if (line.isSet("connection"))
        return client::SavedConnections().find(line.value("connection")).transform([](const client::Connection& saved) {
            return std::optional(window::Source{.connection = saved, .secrets = client::withSecretsOfEnvironment({})});
        });
    if (!line.isSet("url"))
        return window::lastSource();
    window::Source source{.connection = {.url = client::baseUrlFrom(line.value("url")),
                                         .tenant = line.value("tenant"),
                                         .user = line.value("user"),
                                         .sqlUrl = line.value("sql"),
                                         .teamUrl = line.value("team")},
                          .offlineFirst = true};
    // The variables' passwords go only to a server and a user that are named beside them.
    if (line.isSet("user"))
        source.secrets = client::withSecretsOfEnvironment({});
    client::separateDatabasePasswords(source.connection, source.secrets);
    if (const std::optional<window::Source> last = window::lastSource();
        last && last->connection.url == source.connection.url)
        source.connection.pinnedKey = last->connection.pinnedKey;
    return source;
}

int refuse(const QString& message) {
    QTextStream(stderr) << "redrive: " << message << '\n';
    return WrongUse;
}

/// For "redrivectl handover": the report comes on standard input, and an error goes to standard output.
int renderPdf(const QString& path) {
    const Result<> written = ui::writeReportPdf(QTextStream(stdin).readAll(), path);
    if (!written)
        QTextStream(stdout) << written.error().message << '\n';
    return written ? 0 : WrongUse;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    prepareProcess("redrive");
    QGuiApplication::setApplicationDisplayName("Redrive");
    QGuiApplication::setDesktopFileName("redrive");
    QTranslator translator;
    if (translator.load(QLocale(), "redrive", "_", dataHome() + "/translations"))
        QCoreApplication::installTranslator(&translator);

    QCommandLineParser line;
    line.setApplicationDescription(
        Text::tr("Clears a bank's failure queues. With no server named, it opens the last one used."));
    line.addHelpOption();
    line.addVersionOption();
    line.addOptions(
        {{"connection", Text::tr("A saved connection."), "NAME"},
         {"url", Text::tr("The server's address. The password is in REDRIVE_PASSWORD, or is asked for."), "URL"},
         {"user", Text::tr("Who signs in."), "NAME"},
         {"tenant", Text::tr("The tenant."), "NAME", "default"},
         {"team", Text::tr("The database that a team's desks share; its password is in REDRIVE_TEAM_PASSWORD."), "URL"},
         {"sql", Text::tr("Fineract's tenant database, read-only."), "URL"},
         {"data", Text::tr("The store of an embedded engine."), "DIR"},
         {"state", Text::tr("The folder of the index and the journal."), "DIR", dataHome() + "/state"}});
    QCommandLineOption pdf("render-pdf", {}, "FILE");
    pdf.setFlags(QCommandLineOption::HiddenFromHelp);
    line.addOption(pdf);
    if (!line.parse(QCoreApplication::arguments()))
        return refuse(line.errorText());
    line.process(application);
    if (line.isSet(pdf))
        return renderPdf(line.value(pdf));
    const auto source = chosenSource(line);
    if (!source)
        return refuse(source.error().message);

    window::Launcher launcher(line.value("state"));
    launcher.start(*source);
    return QApplication::exec();
}
