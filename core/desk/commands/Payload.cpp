#include "core/desk/commands/Payload.h"

#include "core/desk/Edit.h"
#include "core/domain/Text.h"

#include <QStringBuilder>

#include <ranges>

namespace redrive::desk {

namespace {

Print printOf(QByteArrayView bytes) {
    return Print(stableHash(bytes));
}

quint64 contentHash(const Json& value) {
    if (!value.isObject() && !value.isArray())
        return quint64(stableHash(value.utf8()));
    quint64 sum = 0;
    for (quint64 position = 0; const Json& child : value.children()) {
        const std::array<quint64, 2> pair{value.isObject() ? quint64(stableHash(child.name())) : ++position,
                                          contentHash(child)};
        sum += child.hasValue() ? quint64(stableHash({reinterpret_cast<const char*>(pair.data()), sizeof pair})) : 0;
    }
    return sum;
}

/// "/savingsaccounts/17/transactions?command=deposit" is about "savingsaccounts" and "17".
std::pair<QString, QString> resourceIn(const QString& path) {
    const QStringList segments = path.section('?', 0, 0).split('/');
    const QString id = segments.value(2);
    return {segments.value(1), id.isEmpty() || !id.front().isDigit() ? QString() : id};
}

QString accountKind(const Json& type) {
    return type.integer() == 1 ? "loans" : "savingsaccounts";
}

void collectPasswords(const Json& value, std::vector<Json>& found) {
    for (const Json& child : value.children()) {
        if (QLatin1String(child.name()).contains(QLatin1String("password"), Qt::CaseInsensitive) &&
            (child.kind() == Json::Kind::String || child.kind() == Json::Kind::Number))
            found.push_back(child);
        else
            collectPasswords(child, found);
    }
}

void collectValues(const Json& value, QByteArray& values) {
    if (value.name() == "locale" || value.name() == "dateFormat")
        return;
    if (!value.utf8().isEmpty())
        values.append(value.utf8()).append('\n');
    for (const Json& child : value.children())
        collectValues(child, values);
}

} // namespace

std::optional<Amount> Payload::amount() const {
    for (const char* field : AmountFields) {
        if (const Json value = m_json[field]; value.hasValue()) {
            const Result<Amount> amount = Amount::fromRequest(value, m_json["locale"].text());
            return amount ? std::optional(*amount) : std::nullopt;
        }
    }
    return std::nullopt;
}

QDate Payload::effectiveDate(const QStringList& alsoFields) const {
    static const QSet<QByteArray> fields{"transactionDate",  "transferDate",   "activationDate",
                                         "submittedOnDate",  "approvedOnDate", "activatedOnDate",
                                         "closedOnDate",     "closureDate",    "rejectedOnDate",
                                         "reactivationDate", "rejectionDate",  "actualDisbursementDate"};
    QDate latest;
    for (const Json& member : m_json.children()) {
        const QByteArray name = QByteArray::fromRawData(member.name().data(), member.name().size());
        // The server ignores the activation date of something that is created inactive.
        if (name == "activationDate" && m_json["active"].boolean() == false &&
            !alsoFields.contains(QLatin1String(name)))
            continue;
        if (fields.contains(name) || alsoFields.contains(QLatin1String(name)))
            latest = std::max(
                latest,
                dateFromRequest(member, m_json["dateFormat"].text(), m_json["locale"].text()).value_or(QDate()));
    }
    return latest;
}

Print Payload::keyPrint(const QString& key) const {
    if (key.isEmpty())
        return Print::None;
    return printOf(
        QString(m_row.action % u'\n' % m_row.entity % u'\n' % (m_row.keyIgnoresCase ? key.toLower() : key)).toUtf8());
}

const QByteArray& Payload::aim() const {
    if (!m_aim.isEmpty())
        return m_aim;
    m_aim = QString(m_row.action % u'\n' % m_row.entity % u'\n' % m_row.path).toUtf8();
    for (const char* field :
         {"fromAccountType", "fromAccountId", "toAccountType", "toAccountId", "clientId", "groupId", "chargeId"})
        m_aim.append('\n').append(m_json[field].utf8());
    return m_aim;
}

Print Payload::target() const {
    // What is being created has no id yet but its sender's.
    return m_row.action == u"CREATE" ? printOf(aim() + '\n' + m_json["externalId"].bytes()) : printOf(aim());
}

Print Payload::look() const {
    const std::optional<Amount> sum = amount();
    return printOf(aim() + '\n' + (sum ? sum->text().toLatin1() : '#' + QByteArray::number(qint64(content()))));
}

Print Payload::content() const {
    return m_json.hasValue() ? Print(contentHash(m_json)) : printOf(m_row.payload);
}

std::array<Print, 2> Payload::accounts() const {
    const auto account = [](const QString& kind, const QString& id) {
        return id.isEmpty() ? Print::None : printOf(QString(kind + '/' + id).toUtf8());
    };
    if (m_json["fromAccountId"].hasValue())
        return {account(accountKind(m_json["fromAccountType"]), m_json["fromAccountId"].text()),
                account(accountKind(m_json["toAccountType"]), m_json["toAccountId"].text())};
    const auto [kind, id] = resourceIn(m_row.path);
    return {account(kind, id), Print::None};
}

std::optional<qint64> Payload::savingsAccount(const char* action, const QByteArray& side) const {
    if (m_row.entity == u"ACCOUNTTRANSFER" && m_json[side + "AccountType"].integer() == 2)
        return m_json[side + "AccountId"].integer();
    if (m_row.entity == u"SAVINGSACCOUNT" && m_row.action == QLatin1String(action))
        return resourceIn(m_row.path).second.toLongLong();
    return std::nullopt;
}

std::optional<qint64> Payload::debitedAccount() const {
    return savingsAccount("WITHDRAWAL", "from");
}

std::optional<qint64> Payload::creditedAccount() const {
    return savingsAccount("DEPOSIT", "to");
}

QString Payload::command() const {
    static const QHash<QString, QString> commands{
        {"DEPOSIT SAVINGSACCOUNT", Text::tr("Deposit")},      {"WITHDRAWAL SAVINGSACCOUNT", Text::tr("Withdrawal")},
        {"CREATE ACCOUNTTRANSFER", Text::tr("Transfer")},     {"REPAYMENT LOAN", Text::tr("Loan repayment")},
        {"UPDATE CONFIGURATION", Text::tr("Change setting")}, {"UPDATE BUSINESS_DATE", Text::tr("Move business date")}};
    static const QHash<QString, QString> entities{{"SAVINGSACCOUNT", Text::tr("savings account")},
                                                  {"CENTER", Text::tr("centre")},
                                                  {"STANDINGINSTRUCTION", Text::tr("standing instruction")},
                                                  {"JOURNALENTRY", Text::tr("journal entry")},
                                                  {"LOANCHARGE", Text::tr("loan charge")}};
    if (const QString known = commands.value(m_row.action + ' ' + m_row.entity); !known.isEmpty())
        return known;
    return m_row.action.left(1) + m_row.action.mid(1).toLower() + ' ' +
           entities.value(m_row.entity, m_row.entity.toLower().replace('_', ' '));
}

QString Payload::subject() const {
    static const QHash<QString, QString> kinds{
        {"savingsaccounts", Text::tr("Account %1")}, {"loans", Text::tr("Loan %1")},
        {"clients", Text::tr("Client %1")},          {"groups", Text::tr("Group %1")},
        {"centers", Text::tr("Centre %1")},          {"configurations", Text::tr("Setting %1")}};
    constexpr int Longest = 100;
    const auto field = [&](const char* name) { return m_json[name].text().left(Longest); };
    if (m_json["fromAccountId"].hasValue())
        return kinds.value(accountKind(m_json["fromAccountType"])).arg(field("fromAccountId")) + " → " +
               field("toAccountId");
    if (const auto [kind, id] = resourceIn(m_row.path); !id.isEmpty())
        return kinds.value(kind, "%1").arg(id);
    for (const QString& candidate : {field("externalId"), field("name"), customer(), field("date")}) {
        if (!candidate.isEmpty())
            return candidate;
    }
    return m_json["clientId"].hasValue() ? kinds.value("clients").arg(field("clientId")) : QString();
}

QString Payload::customer() const {
    if (!m_row.customer.isEmpty())
        return m_row.customer;
    const QString parts = m_json["firstname"].text() + ' ' + m_json["lastname"].text();
    return (m_json["fullname"].hasValue() ? m_json["fullname"].text() : parts).left(100).trimmed();
}

void maskPasswords(client::CommandRow& row) {
    const Json json = Json::parseOrMissing(row.payload);
    std::vector<Json> passwords;
    collectPasswords(json, passwords);
    for (const Json& password : passwords | std::views::reverse) {
        row.payload.replace(password.offset(), password.raw().size(), "\"***\"");
        const QByteArrayView written = password.raw();
        const bool quoted = password.kind() == Json::Kind::String;
        if (!password.utf8().isEmpty())
            row.result.replace(quoted ? written.sliced(1).chopped(1) : written, "***").replace(password.utf8(), "***");
        row.masked = true;
    }
    if (!json.hasValue() && row.payload.toLower().contains("password")) {
        row.payload = "***";
        row.masked = true;
    }
}

QString valuesOf(const Json& payload) {
    QByteArray values;
    collectValues(payload, values);
    return QString::fromUtf8(values);
}

} // namespace redrive::desk
