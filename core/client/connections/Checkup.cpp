#include "core/client/connections/Checkup.h"

#include "core/client/Api.h"
#include "core/client/Routes.h"
#include "core/client/connections/TeamDatabase.h"
#include "core/client/feeds/AuditLog.h"
#include "core/client/feeds/ReportLog.h"
#include "core/client/feeds/TenantCheck.h"
#include "core/domain/Text.h"

namespace redrive::client {

namespace {

struct Remark {
    Finding::Level level = Finding::Level::Good;
    QString text;
};

Remark good(const QString& text) {
    return {Finding::Level::Good, text};
}
Remark limited(const QString& text) {
    return {Finding::Level::Limited, text};
}
Remark problem(const QString& text) {
    return {Finding::Level::Problem, text};
}

Remark onSqlFeed(Api& api, const Account& account) {
    SqlLog log(api.connection().sqlUrl, api.secrets().sqlPassword);
    if (const auto read = checkSameTenant(api, account, log).and_then([&] { return log.rows(0, 1, 1); }); !read)
        return problem(read.error().message);
    if (!log.readsAccounts())
        return limited(Text::tr("Read from the database, with errors and keys. Currencies and customers' names need "
                                "SELECT on m_client, m_loan and m_savings_account."));
    return good(Text::tr("Read from the database, with their errors and keys."));
}

Remark onAuditsFeed(Api& api, const Account& account) {
    if (!account.may("READ_AUDIT"))
        return problem(Text::tr("This user can see none: it takes READ_AUDIT, or READ_%1.").arg(ReportName));
    if (!account.headOffice)
        return problem(Text::tr("Fineract shows failed and waiting commands only to users of the head office, so the "
                                "queues would look empty. Sign in as one, or name the tenant's database."));
    if (const Result<Glance> glance = AuditLog(api).glance({}); !glance)
        return problem(glance.error().message);
    return limited(Text::tr("Read from the audit trail, which hides each error and key, so they are retried only one "
                            "by one. To see why they failed, name the tenant's database, or have the report installed "
                            "and get READ_%1.")
                       .arg(ReportName));
}

Remark onFailures(Api& api, const Account& account) {
    if (account.feed == FeedKind::Engine)
        return account.may("READ_AUDIT") ? good(Text::tr("Read from the engine, with their errors and keys."))
                                         : problem(Text::tr("This user can see none: it takes READ_AUDIT."));
    if (const Result<Routes> routes = Routes::load(api.connection().routesFile); !routes)
        return problem(routes.error().message);
    if (account.feed == FeedKind::Report)
        return good(Text::tr("Read through the report \"%1\", with their errors and keys.").arg(ReportName));
    return account.feed == FeedKind::Sql ? onSqlFeed(api, account) : onAuditsFeed(api, account);
}

Remark onRetries(const Account& account) {
    if (account.readOnlyNode)
        return limited(Text::tr("This node is read-only: nothing can be retried, approved or changed through it."));
    QStringList lacking;
    for (const char* permission : {"CREATE_CLIENT", "DEPOSIT_SAVINGSACCOUNT", "WITHDRAWAL_SAVINGSACCOUNT",
                                   "CREATE_ACCOUNTTRANSFER", "REPAYMENT_LOAN"}) {
        if (!account.may(permission) && (account.kind == ServerKind::Fineract || !QString(permission).endsWith("LOAN")))
            lacking << permission;
    }
    if (lacking.isEmpty())
        return good(Text::tr("This user may send the usual commands. Each retry needs its command's own permission."));
    return limited(Text::tr("Each retry needs its command's own permission. Of the usual ones this user lacks %1.")
                       .arg(lacking.join(", ")));
}

Remark onRecoverableErrors(const Server& server) {
    const Settings& settings = server.settings;
    if (!settings.readable)
        return limited(Text::tr("Unknown, like the other settings: reading them takes READ_CONFIGURATION."));
    if (!settings.hasRecoverableCodes)
        return limited(Text::tr("None before Fineract 1.17. Every failure keeps its key, so a retry needs a new one, "
                                "and your decision."));
    if (!settings.recoverableCodesOn || settings.recoverableCodes.isEmpty())
        return limited(Text::tr("No code is listed, or the list is switched off, so failures keep their keys."));
    return good(Text::tr("The list holds %1. Such failures are retried under their original keys.")
                    .arg(countText(settings.recoverableCodes.size(), Text::tr("code"), Text::tr("codes"))));
}

Remark onBusinessDate(const Server& server) {
    if (!server.account.may("READ_BUSINESS_DATE"))
        return limited(Text::tr("Reading it takes READ_BUSINESS_DATE. The calendar day stands in for it."));
    const QString date = dateText(server.settings.businessDate);
    if (!server.settings.businessDateOn)
        return good(Text::tr("Switched off, so it follows the calendar: %1.").arg(date));
    if (!server.account.may("UPDATE_BUSINESS_DATE") && !server.account.readOnlyNode)
        return limited(Text::tr("%1. Moving it takes UPDATE_BUSINESS_DATE.").arg(date));
    return good(date + '.');
}

Remark onApprovals(const Server& server) {
    const Account& account = server.account;
    if (!server.settings.makerCheckerOn)
        return good(Text::tr("Maker-checker is off."));
    if (account.isSuperUser())
        return limited(Text::tr("This user may check anything. No checker sees a super user's commands, so retrying a "
                                "checked one needs your decision."));
    const auto checks =
        std::ranges::count_if(account.permissions, [](const QString& it) { return it.endsWith(u"_CHECKER"); });
    if (checks == 0)
        return limited(Text::tr("This user may check nothing: that takes permissions such as CREATE_CLIENT_CHECKER."));
    return good(Text::tr("This user may check %1.")
                    .arg(countText(checks, Text::tr("kind of command"), Text::tr("kinds of command"))));
}

Remark onJobs(Api& api, const Account& account) {
    if (!account.may("READ_SCHEDULER"))
        return limited(Text::tr("Seeing failed jobs takes READ_SCHEDULER."));
    if (const Result<Json> jobs = api.get("/jobs"); !jobs)
        return limited(jobs.error().message);
    if (!account.may("EXECUTEJOB_SCHEDULER"))
        return limited(Text::tr("Failed jobs are shown. Running one takes EXECUTEJOB_SCHEDULER."));
    if (account.kind == ServerKind::Fineract && !account.may("EXECUTE_INLINE_JOB"))
        return limited(Text::tr("Failed jobs can be run again. Retrying a locked loan takes EXECUTE_INLINE_JOB."));
    return good(Text::tr("Failed jobs are shown, and can be run again."));
}

Remark onTeam(const Api& api) {
    if (!api.connection().hasTeam())
        return limited(Text::tr("None is named. Fineract ignores keys on approvals, so two desks with no team can "
                                "approve one item twice."));
    const auto team = openTeam(api.connection().teamUrl, api.secrets().teamPassword);
    return team ? good(Text::tr("Runs, holds, the journal, owners and notes are shared."))
                : problem(team.error().message);
}

Checkup examine(Api& api, const Server& server) {
    const Account& account = server.account;
    Checkup checkup{server};
    checkup.canInstallReport = account.feed == FeedKind::Audits && account.headOffice && account.may("CREATE_REPORT");
    const auto add = [&](const QString& topic, const Remark& remark) {
        checkup.findings.push_back({remark.level, topic, remark.text});
    };
    add(Text::tr("Server"),
        good(Text::tr("%1, signed in as %2.")
                 .arg(account.kind == ServerKind::Engine ? Text::tr("Redrive engine") : Text::tr("Apache Fineract"),
                      account.user)));
    add(Text::tr("Failures"), onFailures(api, account));
    add(Text::tr("Retries"), onRetries(account));
    add(Text::tr("Recoverable errors"), onRecoverableErrors(server));
    add(Text::tr("Business date"), onBusinessDate(server));
    add(Text::tr("Approvals"), onApprovals(server));
    if (api.connection().hasTeam() || (account.kind == ServerKind::Fineract && server.settings.makerCheckerOn))
        add(Text::tr("Team"), onTeam(api));
    add(Text::tr("Jobs"), onJobs(api, account));
    if (const std::optional<Duration> age = server.settings.purgeAge)
        add(Text::tr("Purge"),
            limited(Text::tr("The server may delete successes after %1, so retrying an older failure "
                             "needs your decision.")
                        .arg(durationText(*age))));
    if (account.kind == ServerKind::Fineract && api.connection().timeZone.isEmpty())
        add(Text::tr("Time zone"),
            limited(Text::tr("Fineract does not report the tenant's. UTC is assumed until you name it.")));
    if (account.clockOffset != Duration::zero())
        add(Text::tr("Clock"),
            limited(Text::tr("The server's clock and this machine's are %1 apart. The server's is used.")
                        .arg(durationText(std::chrono::abs(account.clockOffset)))));
    return checkup;
}

} // namespace

bool Checkup::hasProblem() const {
    return std::ranges::contains(findings, Finding::Level::Problem, &Finding::level);
}

Result<Checkup> checkUp(const Connection& connection, const Secrets& secrets, Instant now) {
    const Result<std::unique_ptr<Api>> api = Api::make(connection, secrets);
    if (!api)
        return fail(api.error());
    return signIn(**api, now).and_then([&](const Account& account) {
        return readSettings(**api, account, now + account.clockOffset).transform([&](const Settings& settings) {
            return examine(**api, {account, settings});
        });
    });
}

QString nameOf(FeedKind feed) {
    return std::array{"engine", "sql", "report", "audits"}.at(size_t(feed));
}

QString nameOf(Finding::Level level) {
    return std::array{"good", "limited", "problem"}.at(size_t(level));
}

} // namespace redrive::client
