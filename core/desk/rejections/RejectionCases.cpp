#include "core/desk/rejections/RejectionCases.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/FeedFollowing.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {
namespace {

RejectedRecord withRepair(Index& index, RejectedRecord record) {
    // A repair of a column that the inbox has since lost no longer counts.
    if (sql::Rows row = index.database().select("SELECT cells FROM repairs WHERE case_ref = ?", record.ref); row.next())
        (void)record.overlay(Json::parseOrMissing(row.bytes()));
    return record;
}

QString badCellOf(const Json& item) {
    constexpr qsizetype Longest = 80;
    const QString column = item["column"].text();
    if (column.isEmpty() || !item["cells"].isObject())
        return item["preview"].text().section('\n', 0, 0).left(Longest).trimmed();
    const QString value = item["cells"][column.toUtf8()].text().left(Longest);
    return column + ": " + (value.isEmpty() ? Text::tr("(empty)") : value);
}

void applyRejection(Index& index, const Json& item) {
    CaseBook& cases = index.cases();
    const QString id = item["id"].text();
    const Instant rejectedAt = instantOf(item["rejectedAt"].integer().value_or(0));
    const qint64 fileId = item["fileId"].integer().value_or(0);
    const std::optional<Instant> resubmittedAt = instantFromAnswer(item["resubmitted"]["at"]);
    const QByteArrayView state = item["state"].utf8();
    const Case* known = cases.find(Queue::Rejections, id);
    Case subject = known ? *known : cases.blank(Queue::Rejections, id, rejectedAt);
    const bool isNewText = !known || known->cause != item["cause"].text();

    subject.standing = state == "open" ? Standing::Open : state == "rereading" ? Standing::Processing : Standing::Done;
    subject.closedAt = subject.standing == Standing::Done ? resubmittedAt : std::nullopt;
    subject.returned = item["returned"].isObject();
    subject.firstAttempt = id.toLongLong();
    subject.failures = int(item["rounds"].integer().value_or(1));
    subject.lastAttempt = subject.failures + (subject.standing == Standing::Done ? 1 : 0);
    subject.attempts = subject.failures + (resubmittedAt ? 1 : 0);
    subject.lastAt = resubmittedAt.value_or(std::max(rejectedAt, subject.lastAt));
    subject.cause = item["cause"].text();
    subject.causeTitle = records::titleOfCause(subject.cause);
    subject.command = fileTitle(item["file"].text(), fileId);
    subject.subject =
        item["wholeFile"].boolean() == true ? Text::tr("Whole file") : Text::tr("Line %1").arg(item["line"].text());
    subject.customer = badCellOf(item);
    subject.maker = item["inbox"].text();
    subject.permission = ResubmitPermission;
    RejectedRecord record = withRepair(index, RejectedRecord::of(subject.ref, item));
    if (item["corrected"].isObject())
        record.setCells(record.form.cellsOf(item["corrected"]));
    followRecord(subject, record);

    const QStringList words{id,
                            subject.command,
                            subject.maker,
                            subject.cause,
                            subject.causeTitle,
                            item["reason"].text(),
                            item["preview"].text()};
    const CaseRef ref = cases.save(std::move(subject));
    index.database().run("INSERT OR REPLACE INTO rejections VALUES (?, ?, ?)", ref, fileId, item.raw().toByteArray());
    if (isNewText)
        index.texts().add(ref, words.join('\n'));
}

} // namespace

Result<> syncRejections(Desk& desk) {
    // The files come first, so one that shows as done has all of its cases.
    return desk.api().get("/recovery/intake").and_then([&](const Json& intake) {
        return followChanges(desk, "feed.rejections", "/recovery/rejections/changes", applyRejection).and_then([&] {
            return desk.write([&](Index& index) {
                if (index.fact(IntakeFact) == intake.raw())
                    return;
                index.setFact(IntakeFact, intake.raw().toByteArray());
                index.touch();
            });
        });
    });
}

Json storedRejection(Index& index, CaseRef ref) {
    sql::Rows row = index.database().select("SELECT item FROM rejections WHERE case_ref = ?", ref);
    return row.next() ? Json::parseOrMissing(row.bytes()) : Json();
}

RejectedRecord rejectedRecord(Index& index, CaseRef ref) {
    return withRepair(index, RejectedRecord::of(ref, storedRejection(index, ref)));
}

void followRecord(Case& subject, const RejectedRecord& record) {
    subject.needsEdit = !record.isValid();
    subject.amount = record.translation.amount;
    subject.currency = record.translation.currency;
    subject.request = Print(stableHash(record.json() + QByteArray::number(subject.failures)));
}

QString fileTitle(const QString& name, qint64 id) {
    return name + " #" + QString::number(id);
}

CaseRefs casesOfFile(Index& index, qint64 fileId) {
    CaseRefs refs;
    for (sql::Rows rows = index.database().select("SELECT case_ref FROM rejections WHERE file_id = ?", fileId);
         rows.next();)
        refs.push_back(rows.as<CaseRef>());
    std::ranges::sort(refs, {}, [&](CaseRef ref) { return index.cases()[ref].firstAttempt; });
    return refs;
}

} // namespace redrive::desk
