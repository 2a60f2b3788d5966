#include "core/desk/rejections/Repairs.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/Journal.h"
#include "core/desk/index/Index.h"
#include "core/desk/rejections/RejectionCases.h"
#include "core/desk/replies/StrayCases.h"
#include "core/domain/Text.h"

namespace redrive::desk {
namespace {

bool isRepairable(Index& index, CaseRef ref) {
    return index.cases()[ref].queue == Queue::Rejections && index.cases()[ref].state(index.now()) == CaseState::Open;
}

} // namespace

Result<RejectedRecords> repairableRecords(Desk& desk, CaseRefs refs) {
    return desk.read([&](Index& index) {
        std::ranges::sort(refs, {}, [&](CaseRef ref) { return index.cases()[ref].firstAttempt; });
        RejectedRecords records;
        for (const CaseRef ref : refs) {
            if (isRepairable(index, ref) && records.emplace_back(rejectedRecord(index, ref)).isWholeFile())
                records.pop_back();
        }
        return records;
    });
}

Result<RejectedRecords> applyFixes(RejectedRecords records, const std::vector<Fix>& fixes) {
    for (const Fix& fix : fixes) {
        if (const Result<> sound = fix.check(); !sound)
            return fail(sound.error());
        const auto hasColumn = [&](const RejectedRecord& each) { return each.form.cellNames().contains(fix.column); };
        if (!fix.column.isEmpty() && !records.empty() && std::ranges::none_of(records, hasColumn))
            return fail(ErrorCode::InvalidInput, Text::tr("There is no column \"%1\"; the columns are: %2.")
                                                     .arg(fix.column, records.front().form.cellNames().join(", ")));
        for (RejectedRecord& record : records)
            fix.apply(record);
    }
    return records;
}

Result<int> saveRepairs(Desk& desk, const RejectedRecords& records) {
    return desk.write([&](Index& index) {
        int saved = 0;
        for (const RejectedRecord& repaired : records) {
            const RejectedRecord stored = rejectedRecord(index, repaired.ref);
            if (!isRepairable(index, repaired.ref) || stored.original != repaired.original ||
                stored.cells == repaired.cells)
                continue;
            QStringList before;
            QStringList after;
            for (const FieldChange& change : repaired.changesSince(stored.cells)) {
                before << change.field + ": " + change.before;
                after << change.field + ": " + change.after;
            }
            index.database().run("INSERT OR REPLACE INTO repairs VALUES (?, ?)", repaired.ref, repaired.json(true));
            index.cases().change(repaired.ref, [&](Case& subject) { followRecord(subject, repaired); });
            record(index, {.action = "repair",
                           .ref = repaired.ref,
                           .before = before.join('\n'),
                           .after = after.join('\n'),
                           .outcome = "succeeded"});
            ++saved;
        }
        return saved;
    });
}

Result<OriginalBytes> originalBytes(Desk& desk, CaseRef ref) {
    return desk
        .read([&](Index& index) {
            const Case& subject = index.cases()[ref];
            return isStrayReply(subject) ? pathOfStray(subject) : QString("/recovery/rejections/" + subject.id);
        })
        .and_then([&](const QString& path) { return desk.api().get(path); })
        .transform([](const Json& item) {
            return OriginalBytes{QByteArray::fromBase64(item["bytes"].bytes()), item["size"].integer().value_or(0)};
        });
}

} // namespace redrive::desk
