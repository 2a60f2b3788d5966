#include "core/domain/Amount.h"

#include "core/domain/Json.h"
#include "core/domain/Text.h"

#include <QLocale>
#include <QRegularExpression>

namespace redrive {

namespace {

auto badAmount(const QString& problem, QByteArrayView text) {
    return fail(ErrorCode::InvalidInput, problem.arg(QString::fromUtf8(text).left(40)));
}

} // namespace

Result<Amount> Amount::parse(QByteArrayView text, int wholeDigits) {
    const bool negative = text.startsWith('-');
    QByteArrayView mantissa = text.sliced(negative ? 1 : 0);
    qint64 exponent = 0;
    bool wellFormed = true;
    if (const qsizetype mark = std::max(mantissa.indexOf('e'), mantissa.indexOf('E')); mark >= 0) {
        exponent = mantissa.sliced(mark + 1).toShort(&wellFormed);
        mantissa.truncate(mark);
    }
    QByteArray digits = mantissa.toByteArray();
    if (const qsizetype point = digits.indexOf('.'); point >= 0) {
        exponent -= digits.size() - point - 1;
        digits.remove(point, 1);
    }
    const auto isDigit = [](char character) { return character >= '0' && character <= '9'; };
    if (!wellFormed || digits.isEmpty() || !std::all_of(digits.cbegin(), digits.cend(), isDigit))
        return badAmount(Text::tr("\"%1\" is not an amount."), text);

    QByteArrayView significant = digits;
    while (significant.startsWith('0'))
        significant = significant.sliced(1);
    for (; significant.endsWith('0'); ++exponent)
        significant.chop(1);
    if (significant.isEmpty())
        return Amount{};
    if (exponent < -Decimals)
        return badAmount(Text::tr("%1 has more than six decimal places."), text);
    if (significant.size() + exponent > wholeDigits)
        return badAmount(Text::tr("%2 has more than %1 digits before the decimal point.").arg(wholeDigits), text);

    Amount amount;
    for (const char digit : significant)
        amount.m_millionths = amount.m_millionths * 10 + (digit - '0');
    for (qint64 place = -Decimals; place < exponent; ++place)
        amount.m_millionths *= 10;
    return negative ? Amount{} - amount : amount;
}

Result<Amount> Amount::fromRequest(const Json& value, const QString& locale) {
    if (value.kind() != Json::Kind::String)
        return parse(value.raw());
    const QLocale spelling(locale.isEmpty() ? QStringLiteral("en") : locale);
    const QString group = spelling.groupSeparator();
    QString text = value.text().trimmed();
    if (group.at(0).isSpace())
        text.replace(' ', group).replace(QChar::Nbsp, group);
    text.replace(group, "_").replace(spelling.decimalPoint(), ".");
    // "10,50" in English is a mistake, not 1050.
    static const QRegularExpression wellGrouped(R"(^-?\d{1,3}(_\d{2,3})*_\d{3}(\.\d+)?$)");
    if (text.contains('_') && (value.utf8().contains('_') || !wellGrouped.match(text).hasMatch()))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("\"%1\" is not an amount in the locale \"%2\".").arg(value.text().left(40), locale));
    return parse(text.remove('_').toUtf8());
}

QString Amount::text() const {
    std::array<char, 48> digits{};
    auto* first = digits.end();
    Millionths rest = m_millionths < 0 ? -m_millionths : m_millionths;
    for (int place = 0; rest > 0 || place <= Decimals; ++place) {
        if (place == Decimals)
            *--first = '.';
        // Dividing 128 bits is a library call, and few amounts need it.
        const Millionths tens = rest >> 64 ? rest / 10 : quint64(rest) / 10;
        *--first = char('0' + int(rest - tens * 10));
        rest = tens;
    }
    if (m_millionths < 0)
        *--first = '-';
    return QString::fromLatin1(first, digits.end() - first - (Decimals - std::max(2, decimalPlaces())));
}

QString Amount::grouped() const {
    QString digits = text();
    const int firstDigit = m_millionths < 0 ? 1 : 0;
    for (qsizetype position = digits.indexOf('.') - 3; position > firstDigit; position -= 3)
        digits.insert(position, ',');
    return digits;
}

int Amount::decimalPlaces() const {
    int places = Decimals;
    for (int rest = int(m_millionths % 1'000'000); places > 0 && rest % 10 == 0; rest /= 10)
        --places;
    return places;
}

bool Amount::isStorable() const {
    constexpr Millionths Limit = 10'000'000'000'000'000'000U;
    return m_millionths > -Limit && m_millionths < Limit;
}

Amount& Amount::operator+=(Amount other) {
    m_millionths += other.m_millionths;
    return *this;
}

Amount& Amount::operator-=(Amount other) {
    m_millionths -= other.m_millionths;
    return *this;
}

QString moneyText(Amount amount, const QString& currency) {
    return currency.isEmpty() ? amount.grouped() : currency + ' ' + amount.grouped();
}

QString moneyText(const Totals& totals) {
    QStringList parts;
    for (const auto& [currency, amount] : totals.asKeyValueRange())
        parts << moneyText(amount, currency);
    return parts.join(" + ");
}

} // namespace redrive
