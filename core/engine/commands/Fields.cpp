#include "core/engine/commands/Fields.h"

#include "core/domain/Text.h"
#include "core/domain/Time.h"

namespace redrive::engine {

namespace {

constexpr size_t MostUnsupportedNamed = 20;
constexpr int LongestQuote = 100;

} // namespace

Fields::Fields(Json body, const char* resource) : m_body(std::move(body)), m_resource(resource) {
    allow({"locale", "dateFormat"});
}

Json Fields::value(const char* name, Need need) {
    m_known.append(name);
    Json value = m_body[name];
    if (value.hasValue() && (value.kind() != Json::Kind::String || !value.utf8().trimmed().isEmpty()))
        return value;
    if (need == Need::Required)
        reject(name, "cannot.be.blank", Text::tr("%1 is required.").arg(name));
    return {};
}

QString Fields::text(const char* name, int longest, Need need) {
    const Json json = value(name, need);
    QString text = json.text().trimmed();
    if (json.isArray() || json.isObject() || text.contains(QChar::Null))
        reject(name, "is.not.text", Text::tr("%1 must be plain text.").arg(name));
    else if (text.size() > longest)
        reject(name, "exceeds.max.length", Text::tr("%1 has more than %2 characters.").arg(name, countText(longest)));
    else
        return text;
    return {};
}

std::optional<qint64> Fields::integer(const char* name, qint64 least, Need need) {
    const Json json = value(name, need);
    const std::optional<qint64> number = json.integer();
    if (!json.hasValue() || (number && *number >= least))
        return number;
    reject(name, least > 0 ? "not.greater.than.zero" : "not.zero.or.greater",
           Text::tr("%1 must be a whole number from %2.").arg(name, countText(least)));
    return std::nullopt;
}

std::optional<bool> Fields::flag(const char* name, Need need) {
    const Json json = value(name, need);
    if (json.hasValue() && !json.boolean())
        reject(name, "must.be.true.or.false", Text::tr("%1 must be true or false.").arg(name));
    return json.boolean();
}

QDate Fields::date(const char* name, Need need) {
    const Json json = value(name, need);
    if (!json.hasValue())
        return {};
    for (const char* companion : {"dateFormat", "locale"}) {
        if (!json.isArray() && m_body[companion].utf8().isEmpty()) {
            m_problems.push_back({QString("validation.msg.missing.%1.parameter").arg(companion),
                                  Text::tr("%1 needs a %2 beside it.").arg(name, companion), name});
            return {};
        }
    }
    const Result<QDate> date = dateFromRequest(json, m_body["dateFormat"].text(), m_body["locale"].text());
    if (date && date->year() > 0)
        return *date;
    m_problems.push_back(
        {"validation.msg.invalid.dateFormat.format",
         date ? Text::tr("%1 lies before the year 1.").arg(name) : QString("%1: %2").arg(name, date.error().message),
         name,
         {json.text().left(LongestQuote)}});
    return {};
}

Amount Fields::amount(const char* name) {
    const Json json = value(name, Need::Required);
    if (!json.hasValue())
        return {};
    const Result<Amount> amount = Amount::fromRequest(json, m_body["locale"].text());
    if (!amount)
        m_problems.push_back({"validation.msg.invalid.decimal.format",
                              QString("%1: %2").arg(name, amount.error().message),
                              name,
                              {json.text().left(LongestQuote)}});
    else if (*amount <= Amount{})
        reject(name, "not.greater.than.zero", Text::tr("%1 must be above zero.").arg(name), {amount->text()});
    return amount.value_or(Amount{});
}

void Fields::allow(std::initializer_list<const char*> names) {
    for (const char* name : names)
        m_known.append(name);
}

void Fields::reject(const char* name, const char* rule, const QString& message, const QStringList& arguments) {
    m_problems.push_back({QString("validation.msg.%1.%2.%3").arg(m_resource, name, rule), message, name, arguments});
}

Outcome<> Fields::verdict() const {
    std::vector<ApiProblem> unsupported;
    for (const Json& member : m_body.children()) {
        if (m_known.contains(member.name()) || unsupported.size() == MostUnsupportedNamed)
            continue;
        const QString name = QString::fromUtf8(member.name()).left(LongestQuote);
        unsupported.push_back(
            {"error.msg.parameter.unsupported", Text::tr("The field %1 is not supported.").arg(name), name, {name}});
    }
    if (unsupported.empty() && m_problems.empty())
        return {};
    return refuse(ApiError::validation(unsupported.empty() ? m_problems : unsupported));
}

ApiProblem futureDate(const QString& code, const QString& field, QDate date, QDate businessDate) {
    return {
        code,
        Text::tr("%1 is %2, which is after the business date, %3.").arg(field, isoText(date), isoText(businessDate)),
        field,
        {isoText(date)}};
}

ApiProblem earlyDate(const QString& code, const QString& field, QDate date, const QString& event, QDate earliest) {
    return {code,
            Text::tr("%1 is %2, which is before %3 on %4.").arg(field, isoText(date), event, isoText(earliest)),
            field,
            {isoText(date)}};
}

ApiProblem unknownId(const QString& code, const QString& noun, qint64 id, const QString& field) {
    const QString number = QString::number(id);
    return {code, Text::tr("There is no %1 with the id %2.").arg(noun, number), field, {number}};
}

} // namespace redrive::engine
