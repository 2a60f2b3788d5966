#pragma once

#include "core/domain/Amount.h"
#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/records/Causes.h"
#include "core/domain/records/Spelling.h"

#include <optional>
#include <vector>

namespace redrive::records {

struct Column {
    /// A Json column stands alone, and is the whole record.
    enum class Type { Text, Integer, Decimal, Date, Json };

    QByteArray name;
    Type type = Type::Text;
    /// Whether it may be empty, or absent from the file. Text may always be empty.
    bool optional = false;

    /// In the order of Type.
    [[nodiscard]] static QStringList typeNames() { return {"text", "integer", "decimal", "date", "json"}; }
};

/// A record's text in UTF-8: a cell for each column, and last the surplus, which is whatever fitted no column. A cell
/// that the record lacks has no value.
using Cells = std::vector<std::optional<std::string>>;

inline constexpr auto SurplusName = "(surplus)";
/// Ends a cell that is shown only in part.
inline constexpr std::string_view CutMark = "…[cut]";

struct Translation {
    /// A JSON object, if there are no problems.
    QByteArray payload;
    std::vector<Problem> problems;
    /// Known for a bad record too, where that cell can be read.
    std::optional<Amount> amount;
    QString currency;
};

/// What an inbox's records hold. The engine translates by it, and the desk checks repairs by it.
struct Form {
    std::vector<Column> columns;
    Spelling spelling;
    /// Positions among the columns, or -1.
    int amountColumn = -1;
    int currencyColumn = -1;

    [[nodiscard]] Translation translate(const Cells& cells) const;

    /// The name of each cell, the surplus included.
    [[nodiscard]] QStringList cellNames() const;
    /// Cells by name, with long ones cut. An empty surplus is left out.
    [[nodiscard]] QByteArray show(const Cells& cells) const;
    /// `cells` with the members of `shown` in place of theirs, except those that are just as `show` gave them.
    [[nodiscard]] Result<Cells> overlay(Cells cells, const Json& shown) const;
    /// The reverse of `show`.
    [[nodiscard]] Cells cellsOf(const Json& shown) const;

    [[nodiscard]] JsonObject toJson() const;
    [[nodiscard]] static Form fromJson(const Json& json);
};

} // namespace redrive::records
