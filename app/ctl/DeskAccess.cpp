#include "app/ctl/DeskAccess.h"

#include "app/ctl/ServerAccess.h"
#include "app/ctl/Terminal.h"
#include "app/setup/Process.h"
#include "core/desk/Cases.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

auto wrongUse(const QString& message) {
    return fail(ErrorCode::InvalidInput, message);
}

Result<> syncShowingProgress(desk::Desk& desk) {
    constexpr qint64 Step = 100'000;
    qint64 shown = 0;
    return desk.sync([&](desk::SyncProgress progress) {
        if (hasTerminal() && progress.read >= shown + Step) {
            shown = progress.read;
            printNote(Text::tr("Read %1 attempts; about %2 to go.")
                          .arg(countText(progress.read), countText(progress.remaining)));
        }
    });
}

Result<std::unique_ptr<desk::Desk>> openSynced(const Login& login, const Arguments& arguments, Freshness freshness) {
    auto desk = desk::Desk::open({.connection = login.connection,
                                  .secrets = login.secrets,
                                  .stateFolder = arguments.text("--state", dataHome() + "/state"),
                                  .offlineFirst = freshness == Freshness::SyncedIfPossible});
    const Result<> synced = desk ? syncShowingProgress(**desk) : Result<>();
    if (!synced && (freshness == Freshness::Synced || synced.error().code != ErrorCode::Unavailable))
        return fail(synced.error());
    if (desk) {
        const client::Account account =
            (*desk)->read([](desk::Index& index) { return index.server().account; }).value_or(client::Account());
        if (account.feed == client::FeedKind::Audits && !account.headOffice)
            printNote(Text::tr("Fineract hides failed and waiting commands from users outside the head office."));
        else if (account.feed == client::FeedKind::Audits)
            printNote(Text::tr("Fineract's audit trail hides errors and keys. To see them, add --sql, or run "
                               "\"connection install-report\"."));
    }
    return desk;
}

} // namespace

Verb deskVerb(const QString& words, const QString& help, Options options, DeskWork work, Freshness freshness) {
    options << serverOptions() << Option{"--json", "Print one JSON value", Option::Kind::Flag};
    return {words, help, options, [work = std::move(work), freshness](const Arguments& arguments) -> Result<Exit> {
                Result<ServerAccess> access = accessServer(arguments);
                if (!access)
                    return fail(access.error());
                std::unique_ptr<desk::Desk> desk;
                const Result<> ready = signInWith(access->login, [&] {
                    return openSynced(access->login, arguments, freshness)
                        .transform([&](std::unique_ptr<desk::Desk> opened) { desk = std::move(opened); });
                });
                Result<Exit> exit = ready.and_then([&] { return work(*desk, arguments); });
                if (const Result<> shared = ready && exit ? desk->share() : Result<>(); !shared)
                    printNote(Text::tr("%1 The next sync tries again.").arg(shared.error().message));
                return exit;
            }};
}

Option queueOption() {
    Option option{"queue", "The queue", Option::Kind::Required};
    for (const desk::Queue queue : desk::AllQueues)
        option.choices << nameOf(queue);
    return option;
}

desk::Queue queueOf(const Arguments& arguments) {
    return *desk::queueNamed(arguments.text("queue"));
}

Option filterOption() {
    return {"--filter", "Words to search for, and terms such as cause:CODE, state:resolved, amount>100, age>2h"};
}

Result<desk::Filter> filterOf(const Arguments& arguments) {
    return desk::Filter::parse(arguments.text("--filter"));
}

Options selectionOptions() {
    return {{"--id", "A case; repeat it for more", Option::Kind::Repeated},
            filterOption(),
            {"--all", "Every case of the queue", Option::Kind::Flag}};
}

Result<desk::CaseRefs> selectionOf(desk::Desk& desk, desk::Queue queue, const Arguments& arguments,
                                   const QString& implied) {
    if (int(arguments.has("--id")) + int(arguments.has("--filter")) + int(arguments.has("--all")) != 1)
        return wrongUse(Text::tr("Choose the cases with one of --id, --filter and --all."));
    if (arguments.has("--id"))
        return desk::casesWithIds(desk, queue, arguments.all("--id"));
    const QString typed = arguments.text("--filter");
    // An unset shell variable must not select everything.
    if (arguments.has("--filter") && typed.trimmed().isEmpty())
        return wrongUse(Text::tr("The filter is empty. To choose every case, use --all."));
    return filterOf(arguments)
        .and_then([&](const desk::Filter& filter) {
            return filter.namesState() ? filter : desk::Filter::parse(typed + ' ' + implied);
        })
        .and_then([&](const desk::Filter& filter) { return desk::findCases(desk, queue, filter); });
}

Options confirmationOptions() {
    return {{"--dry-run", "Show the plan and stop", Option::Kind::Flag},
            {"--yes", "Do not ask; needs --reason", Option::Kind::Flag},
            {"--reason", "Why, for the journal"}};
}

Result<QString> confirm(const Arguments& arguments, const QString& deed) {
    QString reason = arguments.text("--reason").trimmed();
    if (!arguments.has("--yes")) {
        if (!hasTerminal())
            return wrongUse(Text::tr("There is no terminal to ask on. Add --yes --reason TEXT, or --dry-run."));
        if (const QString answer = ask(Text::tr("%1? [y/N]").arg(deed)).trimmed().toLower();
            answer != "y" && answer != "yes")
            return fail(ErrorCode::Refused, Text::tr("Nothing was changed."));
        if (reason.isEmpty())
            reason = ask(Text::tr("Reason, for the journal:")).trimmed();
    }
    if (reason.isEmpty())
        return wrongUse(Text::tr("Nothing was changed: the journal needs a reason (--reason TEXT)."));
    return reason;
}

void printPreview(const Arguments& arguments, const QString& line) {
    if (!arguments.has("--json"))
        printLine(line);
    else if (!arguments.has("--yes") && !arguments.has("--dry-run"))
        printNote(line);
}

} // namespace redrive::ctl
