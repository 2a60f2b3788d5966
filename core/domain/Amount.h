#pragma once

#include "core/domain/Result.h"

#include <QMap>

#include <compare>

namespace redrive {

class Json;

/// An exact sum of money with six decimal places, like Fineract's decimal(19,6). Totals may exceed that range.
class Amount {
public:
    static constexpr int Decimals = 6;
    static constexpr int WholeDigits = 13;
    static constexpr int WholeDigitsOfTotals = 30;

    Amount() = default;
    /// Reads a number as JSON writes it. Refuses what it cannot hold exactly.
    [[nodiscard]] static Result<Amount> parse(QByteArrayView text, int wholeDigits = WholeDigits);
    /// Reads a request's amount: a number, or a string spelled as `locale` spells it ("1.234,50" in "de").
    [[nodiscard]] static Result<Amount> fromRequest(const Json& value, const QString& locale);

    /// "1234.50": at least two decimals, and more only where they count.
    [[nodiscard]] QString text() const;
    /// "1,234.50"
    [[nodiscard]] QString grouped() const;
    [[nodiscard]] int decimalPlaces() const;
    /// Whether it has no more than WholeDigits before the point.
    [[nodiscard]] bool isStorable() const;

    Amount& operator+=(Amount other);
    Amount& operator-=(Amount other);
    friend Amount operator+(Amount left, Amount right) { return left += right; }
    friend Amount operator-(Amount left, Amount right) { return left -= right; }
    auto operator<=>(const Amount&) const = default;

private:
    __extension__ using Millionths = __int128;
    Millionths m_millionths = 0;
};

/// Sums by currency code. Amounts whose currency is unknown stand under the empty code.
using Totals = QMap<QString, Amount>;

/// "USD 1,234.50"
[[nodiscard]] QString moneyText(Amount amount, const QString& currency);
/// "EUR 10.00 + USD 1,234.50"
[[nodiscard]] QString moneyText(const Totals& totals);

} // namespace redrive
