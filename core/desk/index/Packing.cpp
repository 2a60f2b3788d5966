#include "core/desk/index/Packing.h"

#include "core/domain/Packed.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// Raise it when the meaning of a packed field changes, or the way in which cases are derived.
constexpr int DerivationVersion = 1;

template <class CaseType> auto summaryFields(CaseType& c) {
    return std::tie(c.standing, c.keyUse, c.obstacle, c.needsEdit, c.keyTaken, c.running, c.returned, c.offers, c.dueAt,
                    c.attempts, c.failures, c.firstAttempt, c.lastAttempt, c.lastAt, c.closedAt, c.retries, c.cause,
                    c.causeTitle, c.codes, c.command, c.permission, c.subject, c.customer, c.maker, c.currency,
                    c.amount, c.effectiveDate, c.key, c.target, c.request, c.firstLook, c.lastLook, c.accounts[0],
                    c.accounts[1], c.unanswered, c.flowChanged);
}

template <class ServerType> auto serverFields(ServerType& server) {
    auto& a = server.account;
    auto& s = server.settings;
    return std::tie(a.kind, a.storeId, a.sample, a.user, a.permissions, a.headOffice, a.readOnlyNode, a.feed,
                    a.mayRenameKeys, a.timeZone, a.clockOffset, s.readable, s.businessDateOn, s.businessDate, s.cobDate,
                    s.hasRecoverableCodes, s.recoverableCodesOn, s.recoverableCodes, s.makerCheckerOn, s.makerMayCheck,
                    s.checked, s.checkedKnown, s.purgeAge);
}

} // namespace

QByteArray packingFormat() {
    const Case subject;
    const client::Server server;
    const QByteArray types = QByteArray(typeid(summaryFields(subject)).name()) + typeid(serverFields(server)).name();
    return QString("%1/%2").arg(DerivationVersion).arg(stableHash(types)).toLatin1();
}

QByteArray packSummary(const Case& subject) {
    return pack(summaryFields(subject));
}

void unpackSummary(QByteArrayView packed, Case& subject) {
    if (packed.isEmpty() || !unpack(packed, summaryFields(subject)))
        subject.standing = Standing::Forgotten;
}

QByteArray packServer(const client::Server& server) {
    return pack(serverFields(server));
}

client::Server unpackServer(const QByteArray& packed) {
    client::Server server;
    return !packed.isEmpty() && unpack(packed, serverFields(server)) ? server : client::Server{};
}

} // namespace redrive::desk
