#include "core/desk/index/Packing.h"

#include "core/domain/Text.h"

#include <QIODevice>

namespace redrive::desk {

namespace {

/// Raise it when the meaning of a packed field changes, or the way in which cases are derived.
constexpr int DerivationVersion = 1;

template <class CaseType> auto summaryFields(CaseType& c) {
    return std::tie(c.standing, c.keyUse, c.obstacle, c.needsEdit, c.keyTaken, c.running, c.returned, c.offers, c.dueAt,
                    c.attempts, c.failures, c.firstAttempt, c.lastAttempt, c.lastAt, c.closedAt, c.retries, c.cause,
                    c.causeTitle, c.codes, c.command, c.permission, c.subject, c.customer, c.maker, c.currency,
                    c.amount, c.effectiveDate, c.key, c.target, c.request, c.firstLook, c.lastLook, c.accounts[0],
                    c.accounts[1], c.unanswered);
}

template <class ServerType> auto serverFields(ServerType& server) {
    auto& a = server.account;
    auto& s = server.settings;
    return std::tie(a.kind, a.storeId, a.sample, a.user, a.permissions, a.headOffice, a.readOnlyNode, a.feed,
                    a.mayRenameKeys, a.timeZone, a.clockOffset, s.readable, s.businessDateOn, s.businessDate, s.cobDate,
                    s.hasRecoverableCodes, s.recoverableCodesOn, s.recoverableCodes, s.makerCheckerOn, s.makerMayCheck,
                    s.checked, s.checkedKnown, s.purgeAge);
}

template <class T> constexpr bool IsOptional = false;
template <class T> constexpr bool IsOptional<std::optional<T>> = true;

template <class T> void put(QDataStream& stream, const T& value) {
    if constexpr (IsOptional<T>) {
        stream << value.has_value();
        if (value)
            put(stream, *value);
    } else if constexpr (std::is_same_v<T, Instant>) {
        stream << epochMs(value);
    } else if constexpr (std::is_same_v<T, QList<Instant>>) {
        stream << qint32(value.size());
        for (const Instant each : value)
            put(stream, each);
    } else if constexpr (std::is_same_v<T, Duration>) {
        stream << qint64(value.count());
    } else if constexpr (std::is_same_v<T, Amount>) {
        put(stream, value.text());
    } else if constexpr (std::is_same_v<T, QString>) {
        stream << value.toUtf8();
    } else {
        stream << value;
    }
}

template <class T> T take(QDataStream& stream) {
    if constexpr (IsOptional<T>) {
        return take<bool>(stream) ? T(take<typename T::value_type>(stream)) : std::nullopt;
    } else if constexpr (std::is_same_v<T, Instant> || std::is_same_v<T, Duration>) {
        return T(Duration(take<qint64>(stream)));
    } else if constexpr (std::is_same_v<T, QList<Instant>>) {
        T times(take<qint32>(stream));
        std::ranges::generate(times, [&] { return take<Instant>(stream); });
        return times;
    } else if constexpr (std::is_same_v<T, Amount>) {
        return Amount::parse(take<QByteArray>(stream)).value_or(Amount{});
    } else if constexpr (std::is_same_v<T, QString>) {
        return QString::fromUtf8(take<QByteArray>(stream));
    } else {
        T value{};
        stream >> value;
        return value;
    }
}

template <class... Fields> QByteArray pack(const std::tuple<const Fields&...>& fields) {
    QByteArray packed;
    packed.reserve(512);
    QDataStream stream(&packed, QIODevice::WriteOnly);
    std::apply([&](const Fields&... each) { (put(stream, each), ...); }, fields);
    return packed;
}

template <class... Fields> void unpack(QDataStream& stream, const std::tuple<Fields&...>& fields) {
    std::apply([&](Fields&... each) { ((each = take<Fields>(stream)), ...); }, fields);
}

} // namespace

QByteArray packingFormat() {
    const Case subject;
    const client::Server server;
    const QByteArray types = QByteArray(typeid(summaryFields(subject)).name()) + typeid(serverFields(server)).name();
    return QString("%1/%2/%3").arg(DerivationVersion).arg(QDataStream().version()).arg(stableHash(types)).toLatin1();
}

QByteArray packSummary(const Case& subject) {
    return pack(summaryFields(subject));
}

void unpackSummary(QDataStream& stream, Case& subject) {
    unpack(stream, summaryFields(subject));
}

QByteArray packServer(const client::Server& server) {
    return pack(serverFields(server));
}

client::Server unpackServer(const QByteArray& packed) {
    client::Server server;
    if (QDataStream stream(packed); !packed.isEmpty())
        unpack(stream, serverFields(server));
    return server;
}

} // namespace redrive::desk
