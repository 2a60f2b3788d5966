#include "core/desk/commands/Causes.h"

#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"

#include <QCache>
#include <QRegularExpression>

namespace redrive::desk {

namespace {

struct KnownCode {
    QString part; ///< Of the code.
    QString title;
    QStringList fields = {}; ///< Where the server's own answer names none, or the wrong one.
    bool needsEdit = false;
};

const KnownCode* knownCode(const QString& code) {
    static const std::vector<KnownCode> known{
        {".activationDate.in.the.future", Text::tr("Activation date is in the future"), {"activationDate"}},
        {".submittedOnDate.in.the.future", Text::tr("Submission date is in the future"), {"submittedOnDate"}},
        {".transaction.in.the.future",
         Text::tr("Transaction date is in the future"),
         {"transactionDate", "transferDate"}},
        {".transaction.cannot.be.a.future.date", Text::tr("Transaction date is in the future"), {"transactionDate"}},
        {".insufficient.account.balance", Text::tr("Insufficient balance"), {"transactionAmount", "transferAmount"}},
        {".account.is.not.active", Text::tr("Account is not active")},
        {".duplicate.externalId", Text::tr("Duplicate external id"), {"externalId"}, true},
        {".duplicate.name", Text::tr("Duplicate name"), {"name"}, true},
        {".duplicate.mobileNo", Text::tr("Duplicate mobile number"), {"mobileNo"}, true},
        {".parameter.unsupported", Text::tr("Unsupported field"), {}, true},
        {".conflict", Text::tr("Lock conflict")},
        {".not.authorized", Text::tr("The sender lacks the permission")},
    };
    const auto found = std::ranges::find_if(known, [&](const KnownCode& each) { return code.contains(each.part); });
    return found == known.end() ? nullptr : &*found;
}

Cause readCause(int statusCode, const QByteArray& answer) {
    const ApiError error = ApiError::fromAnswer(statusCode, answer);
    const QString code = error.specificCodes().value(0);
    Cause cause{.title = titleOfCode(code), .message = error.summary(), .codesToList = codesToList(error)};
    if (cause.title.isEmpty()) {
        const QString first = error.problems.empty() ? QString() : error.problems.front().message;
        cause.title = withoutIdsAndDates(first.isEmpty() ? cause.message : first);
    }
    cause.key = code.isEmpty() ? cause.title : code;
    for (const ApiProblem& problem : error.problems) {
        const KnownCode* known = knownCode(problem.code);
        const QStringList fields = known && !known->fields.isEmpty() ? known->fields : QStringList{problem.parameter};
        cause.fields += fields;
        if (problem.code.contains("future"))
            cause.dateFields += fields;
        else
            cause.needsEdit |=
                known ? known->needsEdit : statusCode == 400 && problem.code.startsWith("validation.msg.");
    }
    return cause;
}

} // namespace

Cause causeOf(int statusCode, const QByteArray& answer) {
    if (statusCode == 0 && answer.isEmpty())
        return {.key = "not-shown", .title = Text::tr("The server does not show why")};
    // A bad night repeats one answer thousands of times.
    thread_local QCache<std::pair<int, QByteArray>, Cause> recent(1 << 20);
    if (const Cause* cached = recent.object({statusCode, answer}))
        return *cached;
    Cause cause = readCause(statusCode, answer);
    recent.insert({statusCode, answer}, new Cause(cause), answer.size() + 1);
    return cause;
}

QString titleOfCode(const QString& code) {
    const KnownCode* known = knownCode(code);
    return known ? known->title : QString();
}

QString withoutIdsAndDates(const QString& message) {
    static const QRegularExpression variable(
        R"(\d{1,2} (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]* \d{4}|\b[\w-]*\d(?:[\w:.,/+-]*\w)?)");
    static const QRegularExpression fullStop(R"(\.$)");
    constexpr int Longest = 200;
    return message.left(4 * Longest).simplified().replace(variable, "…").left(Longest).remove(fullStop);
}

} // namespace redrive::desk
