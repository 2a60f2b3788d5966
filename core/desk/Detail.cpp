#include "core/desk/Detail.h"

#include "core/desk/Desk.h"
#include "core/desk/Journal.h"
#include "core/desk/Judge.h"
#include "core/desk/QueueRules.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/team/Notes.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

void collectFields(const Json& parent, const QString& prefix, std::vector<Field>& fields) {
    constexpr size_t MostFields = 200;
    constexpr qsizetype LongestValue = 1000;
    for (int position = 0; const Json& child : parent.children()) {
        if (fields.size() == MostFields)
            return;
        const QString name =
            prefix + (parent.isArray() ? QString::number(position++) : QString::fromUtf8(child.name()));
        if (child.isObject() || child.isArray())
            collectFields(child, name + '.', fields);
        else if (child.raw().size() <= LongestValue)
            fields.push_back({name, child.hasValue() ? child.text() : "null"});
    }
}

void addPayload(Detail& detail, const QByteArray& payload, const QStringList& offending) {
    const Json json = Json::parseOrMissing(payload);
    const QByteArray shown = json.hasValue() ? json.pretty() : payload;
    // A queue that holds only a part of the payload has given the size of the whole.
    detail.partial = shown.size() > PreviewBytes || detail.payloadBytes > 0;
    detail.payloadBytes = std::max(detail.payloadBytes, payload.size());
    detail.preview = QString::fromUtf8(shown.left(PreviewBytes));
    detail.fields = fieldsOf(json);
    for (Field& field : detail.fields)
        field.offending = offending.contains(field.name);
    const QStringList lines = detail.preview.split('\n');
    for (int line = 0; line < lines.size(); ++line) {
        const auto startsLine = [&](const QString& name) {
            return lines[line].startsWith("  " + QString::fromUtf8(jsonText(name)) + ':');
        };
        if (std::ranges::any_of(offending, startsLine))
            detail.offendingLines << line;
    }
}

/// The moves of the business date that mattered to a case that waited for it.
void addDateChanges(Index& index, const Case& subject, Detail& detail) {
    if (!subject.cause->contains("future"))
        return;
    constexpr int Most = 3;
    for (int shown = 0; const ServerChange& change :
                        changesBetween(index, subject.firstAt, subject.endedAt().value_or(Instant::max()))) {
        if (change.kind == ServerChange::Kind::BusinessDate && shown++ < Most)
            detail.timeline.push_back(
                {Moment::Kind::ServerChange, change.at, Tone::Info, change.title, {}, change.user});
    }
}

void addJournal(Index& index, const Case& subject, Detail& detail) {
    for (const JournalEntry& entry : entriesOn(index, subject.ref)) {
        if (entry.action == NoteAction)
            continue;
        QString title = entry.action.left(1).toUpper() + entry.action.mid(1);
        if (entry.run != RunId::None)
            title = Text::tr("%1 in run %2: %3")
                        .arg(title, QString::number(qint64(entry.run)), QString(entry.outcome).replace('-', ' '));
        const QString details = entry.reason.isEmpty() ? entry.after : entry.reason;
        detail.timeline.push_back({Moment::Kind::Journal, entry.at, Tone::Neutral, title, details, entry.user});
    }
    for (const Note& note : notesOn(index, {subject.queue, subject.ref}))
        detail.timeline.push_back({Moment::Kind::Note, note.at, Tone::Neutral,
                                   note.topic.ref == CaseRef::None ? Text::tr("Note on the cause") : Text::tr("Note"),
                                   note.text, note.user});
}

} // namespace

std::vector<Field> fieldsOf(const Json& payload) {
    std::vector<Field> fields;
    collectFields(payload, {}, fields);
    return fields;
}

Result<Detail> caseDetail(Desk& desk, CaseRef ref) {
    QByteArray payload;
    QStringList offending;
    Result<Detail> detail = desk.read([&](Index& index) {
        const Judge judge(index);
        const Case& subject = index.cases()[ref];
        const QueueRules& rules = rulesOf(subject.queue);
        Detail found{rowOf(judge, subject)};
        found.explanation = explain(found.row.outlook, subject, judge.server, judge.now);
        offending = rules.describe(index, subject, found);
        payload = rules.payload(index, subject);
        addDateChanges(index, subject, found);
        addJournal(index, subject, found);
        std::ranges::stable_sort(found.timeline, {}, &Moment::at);
        return found;
    });
    // A huge payload is laid out here, where it holds up nobody else.
    if (detail)
        addPayload(*detail, payload, offending);
    return detail;
}

Result<> fetchCaseDetail(Desk& desk, CaseRef ref) {
    return desk.read([&](Index& index) { return index.cases()[ref].queue; }).and_then([&](Queue queue) {
        return rulesOf(queue).fetchDetail(desk, ref);
    });
}

Result<QByteArray> casePayload(Desk& desk, CaseRef ref) {
    return desk.read([&](Index& index) {
        const Case& subject = index.cases()[ref];
        return rulesOf(subject.queue).payload(index, subject);
    });
}

} // namespace redrive::desk
