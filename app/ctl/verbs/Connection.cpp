#include "app/ctl/Login.h"
#include "app/ctl/Terminal.h"
#include "core/client/Api.h"
#include "core/client/connections/Checkup.h"
#include "core/client/connections/Keychain.h"
#include "core/client/connections/SavedConnections.h"
#include "core/client/feeds/ReportLog.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Login> namedOrDescribedLogin(const Arguments& arguments) {
    if (arguments.has("name") == arguments.has("--url"))
        return fail(ErrorCode::InvalidInput, Text::tr("Name either a saved connection, or a server with --url."));
    return arguments.has("name") ? savedLogin(arguments.text("name")) : describedLogin(arguments);
}

Result<client::Checkup> testLogin(Login& login, Trust trust) {
    client::Checkup checkup;
    const auto attempt = [&] {
        return client::checkUp(login.connection, login.secrets, systemNow())
            .transform([&](const client::Checkup& found) { checkup = found; });
    };
    return signInWith(login, attempt, trust).transform([&] { return checkup; });
}

Exit printCheckup(const client::Checkup& checkup, const Arguments& arguments) {
    const client::Account& account = checkup.server.account;
    JsonArray findings;
    QList<QStringList> rows;
    for (const client::Finding& finding : checkup.findings) {
        findings.add(
            JsonObject().add("topic", finding.topic).add("level", nameOf(finding.level)).add("text", finding.text));
        rows.push_back({finding.topic, nameOf(finding.level), finding.text});
    }
    if (arguments.has("--json")) {
        printJson(JsonObject()
                      .add("server", account.kind == client::ServerKind::Engine ? "engine" : "fineract")
                      .add("user", account.user)
                      .add("feed", nameOf(account.feed))
                      .add("findings", findings)
                      .text());
    } else {
        printTable({Text::tr("Topic"), Text::tr("State"), Text::tr("Finding")}, rows);
        if (checkup.canInstallReport)
            printLine(Text::tr("This user can install the report: redrivectl connection install-report"));
    }
    return checkup.hasProblem() ? Exit::Incomplete : Exit::Done;
}

Result<Exit> addConnection(const Arguments& arguments) {
    Result<Login> login = describedLogin(arguments);
    if (!login)
        return fail(login.error());
    client::Connection& connection = login->connection;
    connection.name = arguments.text("name");
    connection.label = arguments.text("--label");
    connection.colour = arguments.text("--colour");
    const client::SavedConnections saved;
    if (!arguments.has("--replace") && saved.find(connection.name))
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("A connection named \"%1\" exists already. Add --replace to change it.").arg(connection.name));

    const bool tested = !arguments.has("--no-test") && (hasTerminal() || !login->secrets.password.isEmpty());
    const Result<client::Checkup> checkup = tested ? testLogin(*login, Trust::Ask) : client::Checkup();
    if (!checkup)
        return fail(checkup.error());
    if (const Result<> stored = saved.save(connection, connection.name); !stored)
        return fail(stored.error());
    client::SystemKeychain keychain;
    if (arguments.has("--ask-password") || login->secrets.password.isEmpty())
        keychain.forget(connection.name);
    else if (const Result<> kept = keychain.store(connection, login->secrets); !kept)
        printNote(kept.error().message);
    printNote((tested ? Text::tr("Saved \"%1\".") : Text::tr("Saved \"%1\", untested.")).arg(connection.name));
    if (tested)
        return printCheckup(*checkup, arguments);
    if (arguments.has("--json"))
        printJson(client::connectionJson(connection));
    return Exit::Done;
}

Result<Exit> listConnections(const Arguments& arguments) {
    return client::SavedConnections().all().transform([&](const std::vector<client::Connection>& connections) {
        JsonArray list;
        QList<QStringList> rows;
        for (const client::Connection& connection : connections) {
            list.add(RawJson{client::connectionJson(connection)});
            rows.push_back(
                {connection.name, connection.label, connection.url.toString(), connection.tenant, connection.user});
        }
        if (arguments.has("--json"))
            printJson(list.text());
        else if (rows.isEmpty())
            printLine(
                Text::tr("No connection is saved. Add one with: redrivectl connection add NAME --url URL --user USER"));
        else
            printTable({Text::tr("Name"), Text::tr("Label"), Text::tr("Address"), Text::tr("Tenant"), Text::tr("User")},
                       rows);
        return Exit::Done;
    });
}

Result<Exit> testConnection(const Arguments& arguments) {
    return namedOrDescribedLogin(arguments)
        .and_then([](Login login) { return testLogin(login, Trust::AsGiven); })
        .transform([&](const client::Checkup& checkup) { return printCheckup(checkup, arguments); });
}

Result<Exit> removeConnection(const Arguments& arguments) {
    const QString name = arguments.text("name");
    return client::SavedConnections().remove(name).transform([&] {
        client::SystemKeychain().forget(name);
        if (arguments.has("--json"))
            printJson(JsonObject().add("removed", name).text());
        else
            printLine(Text::tr("Removed \"%1\". Its journal is kept.").arg(name));
        return Exit::Done;
    });
}

Result<Exit> installCommandReport(const Arguments& arguments) {
    Result<Login> login = namedOrDescribedLogin(arguments);
    const Result<client::Checkup> checkup = login.and_then([](Login& it) { return testLogin(it, Trust::AsGiven); });
    if (!checkup)
        return fail(checkup.error());
    if (checkup->server.account.kind == client::ServerKind::Engine)
        return fail(ErrorCode::InvalidInput, Text::tr("A Redrive engine needs no report."));
    return client::Api::make(login->connection, login->secrets)
        .and_then([](const std::unique_ptr<client::Api>& api) { return client::installReport(*api); })
        .transform([&](client::Installation installation) {
            const bool installed = installation != client::Installation::AwaitingApproval;
            if (arguments.has("--json"))
                printJson(JsonObject().add("report", client::ReportName).add("installed", installed).text());
            else
                printLine(describe(installation));
            return installed ? Exit::Done : Exit::Incomplete;
        });
}

} // namespace

Verbs connectionVerbs() {
    const Option json{"--json", Text::tr("Print one JSON value"), Option::Kind::Flag};
    const Option name{"name", Text::tr("The connection's name"), Option::Kind::Required};
    const Options nameOrServer =
        Options{{"name", Text::tr("A saved connection, unless --url is given")}, json} + addressOptions();
    const Options toSave{{"--label", Text::tr("Shown in the window, such as PRODUCTION")},
                         {"--colour", Text::tr("The label's colour, such as #b42318")},
                         {"--ask-password", Text::tr("Keep the password out of the keychain"), Option::Kind::Flag},
                         {"--no-test", Text::tr("Save it without signing in"), Option::Kind::Flag},
                         {"--replace", Text::tr("Replace a connection of this name"), Option::Kind::Flag}};
    return {
        {"connection add", Text::tr("Test a server, and save it under a name"),
         Options{name, json} + addressOptions() + toSave, addConnection},
        {"connection list", Text::tr("List the saved connections"), {json}, listConnections},
        {"connection test", Text::tr("Say what a server and a user can do, and why not"), nameOrServer, testConnection},
        {"connection remove", Text::tr("Forget a connection and its password"), {name, json}, removeConnection},
        {"connection install-report", Text::tr("Install the Fineract report that shows why commands failed"),
         nameOrServer, installCommandReport}};
}

} // namespace redrive::ctl
