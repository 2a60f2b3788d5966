#include "core/desk/Desk.h"
#include "core/desk/commands/Causes.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/index/Index.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::desk {

namespace {

struct CodeSet {
    int cases = 0;
    QString title; ///< Of its first code.
};

ApiError failureWith(const QStringList& codes) {
    std::vector<ApiProblem> problems;
    for (const QString& code : codes)
        problems.push_back({code});
    return ApiError::validation(std::move(problems));
}

} // namespace

Result<std::vector<CodeUse>> codeUses(Desk& desk, const QStringList& list) {
    return desk.read([&](Index& index) {
        QHash<QString, CodeSet> sets;
        for (const Case& each : index.cases().all()) {
            if (each.queue == Queue::Commands && !each.codes.isEmpty() && sets[each.codes].cases++ == 0)
                sets[each.codes].title = each.causeTitle;
        }
        QMap<QString, CodeUse> uses;
        for (const QString& code : list)
            uses[code] = {code, titleOfCode(code), true};
        for (const auto& [text, set] : sets.asKeyValueRange()) {
            const QStringList codes = splitCodes(text);
            for (const QString& code : codes) {
                CodeUse& use = uses[code];
                use.code = code;
                if (use.title.isEmpty())
                    use.title = code == codes.front() ? set.title : titleOfCode(code);
                use.seen += set.cases;
                use.covered += isRecoverable(failureWith(codes), list + QStringList{code}) ? set.cases : 0;
            }
        }
        std::vector<CodeUse> ordered(uses.begin(), uses.end());
        std::ranges::stable_sort(ordered, {}, [&](const CodeUse& use) {
            return std::tuple(!use.listed, list.indexOf(use.code), -use.covered, -use.seen);
        });
        return ordered;
    });
}

Result<> checkCodes(const QStringList& list) {
    static const QRegularExpression wellFormed(QRegularExpression::anchoredPattern(R"([^\s,*\p{C}]+)"));
    for (const QString& code : list) {
        if (!wellFormed.match(code).hasMatch())
            return fail(ErrorCode::InvalidInput,
                        Text::tr("\"%1\" is not an error code. A code is matched exactly, and has "
                                 "no spaces, commas or wildcards.")
                            .arg(code.left(100)));
    }
    if (const qsizetype length = list.join(',').size(); length > MaxCodeListLength)
        return fail(ErrorCode::InvalidInput, Text::tr("The list would be %1 characters long, and the server keeps %2. "
                                                      "Remove a code first.")
                                                 .arg(length)
                                                 .arg(MaxCodeListLength));
    return {};
}

Result<Applied> changeCodes(Desk& desk, const QStringList& from, const QStringList& to, const QString& reason) {
    if (const Result<> sound = checkCodes(to); !sound)
        return fail(sound.error());
    const auto unchanged = [&](const client::Server& server) -> Result<> {
        if (!server.settings.hasRecoverableCodes)
            return fail(ErrorCode::Refused,
                        Text::tr("This server has no recoverable errors. Fineract has them from 1.17."));
        if (server.settings.recoverableCodes != from)
            return fail(ErrorCode::Conflict,
                        Text::tr("Someone else has changed the list meanwhile. Nothing was saved."));
        return checkMayChange(server.account, SettingChangeCause);
    };
    return sendControlChange(
        desk, {{"PUT", QString("/configurations/name/") + RecoverableCodesSetting,
                JsonObject().add("stringValue", to.join(',')).text()},
               {.action = "recoverable-codes", .reason = reason, .before = from.join('\n'), .after = to.join('\n')},
               unchanged});
}

} // namespace redrive::desk
