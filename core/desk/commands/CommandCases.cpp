#include "core/desk/commands/CommandCases.h"

#include "core/desk/commands/Causes.h"
#include "core/desk/commands/Payload.h"
#include "core/domain/FlowKey.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

Standing standingAfter(CommandStatus status) {
    switch (status) {
    case CommandStatus::Processed:
        return Standing::Done;
    case CommandStatus::AwaitingApproval:
        return Standing::AwaitingChecker;
    case CommandStatus::Rejected:
        return Standing::Rejected;
    case CommandStatus::UnderProcessing:
        return Standing::Processing;
    default:
        return Standing::Open;
    }
}

bool isFailure(CommandStatus status) {
    return standingAfter(status) == Standing::Open;
}

KeyUse keyUseOf(client::KeyState state) {
    switch (state) {
    case client::KeyState::Freed:
        return KeyUse::Free;
    case client::KeyState::MaybeHashed:
        return KeyUse::MaybeHashed;
    case client::KeyState::Hidden:
        return KeyUse::Hidden;
    default:
        return KeyUse::HoldsFailure;
    }
}

Obstacle obstacleIn(const client::CommandRow& row) {
    if (isFlowKey(row.originalKey))
        return Obstacle::OwnedByFlow;
    if (row.masked)
        return Obstacle::Masked;
    if (row.entity == u"BUSINESS_DATE")
        return Obstacle::MovesDate;
    return row.method.isEmpty() ? Obstacle::NoRoute : Obstacle::None;
}

void describeCause(Case& subject, const client::CommandRow& row, const Payload& payload) {
    if (isFailure(row.status)) {
        const Cause cause = causeOf(row.statusCode, row.result);
        subject.cause = cause.key;
        subject.causeTitle = cause.title;
        subject.codes = cause.codesToList.join(',');
        subject.needsEdit = cause.needsEdit;
        subject.effectiveDate = payload.effectiveDate(cause.dateFields);
    } else if (subject.failures == 0) {
        subject.cause = "under-processing";
        subject.causeTitle = Text::tr("Stuck under processing");
    }
}

} // namespace

void describeRequest(Case& subject, const client::CommandRow& row, const Payload& payload) {
    subject.command = payload.command();
    subject.permission = row.action + '_' + row.entity;
    subject.subject = payload.subject();
    if (const QString customer = payload.customer(); !customer.isEmpty())
        subject.customer = customer;
    if (!row.currency.isEmpty())
        subject.currency = row.currency;
    subject.amount = payload.amount();
    subject.effectiveDate = payload.effectiveDate();
    subject.accounts = payload.accounts();
}

QString searchWords(const Case& subject, const client::CommandRow& row, const Payload& payload) {
    const QString values = payload.json().hasValue() ? valuesOf(payload.json()) : QString::fromUtf8(row.payload);
    return QStringList{subject.id,         subject.command, subject.subject, row.customer, subject.cause,
                       subject.causeTitle, row.maker,       row.originalKey, values}
        .join('\n');
}

QString addAttempt(Case& subject, const LogEntry& entry, std::optional<CommandStatus> statusBefore, Instant now) {
    const client::CommandRow& row = entry.row;
    if (subject.attempts == 0) {
        subject.firstAttempt = row.id;
        subject.maker = row.maker;
        subject.target = entry.target;
        subject.firstLook = entry.look;
    } else if (!statusBefore) {
        subject.retries << row.madeAt;
    }
    subject.attempts += statusBefore ? 0 : 1;
    subject.failures += (isFailure(row.status) ? 1 : 0) - (statusBefore && isFailure(*statusBefore) ? 1 : 0);

    const Standing standing = standingAfter(row.status);
    const bool ends = standing == Standing::Done || standing == Standing::Rejected;
    if (subject.standing == Standing::Done || (subject.standing == Standing::Rejected && standing != Standing::Done) ||
        (row.id < subject.lastAttempt && !ends))
        return {};
    subject.standing = standing;
    if (ends)
        subject.closedAt = row.checkedAt.value_or(standing == Standing::Done ? row.madeAt : now);
    if (row.id < subject.lastAttempt)
        return {};

    const Payload payload(row);
    const QString causeBefore = subject.cause;
    const Print requestBefore = subject.request;
    describeRequest(subject, row, payload);
    describeCause(subject, row, payload);
    subject.lastAttempt = row.id;
    subject.lastAt = row.checkedAt.value_or(row.madeAt);
    subject.key = entry.key;
    subject.keyUse = keyUseOf(row.keyState);
    subject.keyTaken = false;
    subject.obstacle = obstacleIn(row);
    subject.lastLook = entry.look;
    if (ends)
        return {};
    subject.request =
        Print(stableHash(QString(retryKey(subject, row) + '\n' + row.path + '\n').toUtf8() + row.payload));
    return subject.cause == causeBefore && subject.request == requestBefore ? QString()
                                                                            : searchWords(subject, row, payload);
}

QString retryKey(const Case& subject, const client::CommandRow& last) {
    const bool reusable = subject.keyUse == KeyUse::Free || subject.keyUse == KeyUse::MaybeHashed;
    return reusable && !subject.keyTaken ? last.originalKey : newKeyFor(last.id);
}

} // namespace redrive::desk
