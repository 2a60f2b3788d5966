#include "app/ctl/Terminal.h"
#include "app/ctl/Verb.h"
#include "core/client/Connection.h"
#include "core/client/connections/TeamDatabase.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<Exit> setUpTeam(const Arguments& arguments) {
    const QString role = arguments.text("--role");
    return client::setUpTeam(QUrl(arguments.text("--team")), client::withSecretsOfEnvironment({}).teamPassword, role)
        .transform([&] {
            printLine(
                Text::tr("The team's tables are ready. Desks join with --team, as %1 or a member of it.").arg(role));
            return Exit::Done;
        });
}

} // namespace

Verbs teamVerbs() {
    return {{"team setup",
             Text::tr("Make or upgrade the tables through which desks share their work"),
             {{"--team", Text::tr("The PostgreSQL database, as its owner; the password is in REDRIVE_TEAM_PASSWORD"),
               Option::Kind::Required},
              {"--role", Text::tr("The database role of the operators"), Option::Kind::Required}},
             setUpTeam}};
}

} // namespace redrive::ctl
