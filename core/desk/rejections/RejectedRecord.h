#pragma once

#include "core/desk/Case.h"
#include "core/desk/Edit.h"
#include "core/domain/records/Form.h"

namespace redrive::desk {

/// A rejected message's cells, as they came and as repaired. A whole file has none.
struct RejectedRecord {
    CaseRef ref = CaseRef::None;
    qint64 line = 0;
    records::Form form;
    /// Why the engine rejected it.
    records::Problem problem;
    /// Whether the engine would take it unchanged now.
    bool passesNow = false;
    records::Cells original;
    records::Cells cells;
    /// Of `cells`.
    records::Translation translation;

    /// From an item of the engine's feed.
    [[nodiscard]] static RejectedRecord of(CaseRef ref, const Json& item);

    [[nodiscard]] bool isWholeFile() const { return original.empty(); }
    [[nodiscard]] bool isRepaired() const { return cells != original; }
    [[nodiscard]] bool isValid() const { return translation.problems.empty(); }
    /// Null for a good cell.
    [[nodiscard]] const records::Problem* problemIn(const QString& column) const;

    /// Takes these cells, and checks them as the engine will.
    void setCells(records::Cells changed);
    /// The same for the original with the members of a JSON object in place of its cells.
    [[nodiscard]] Result<> overlay(const Json& changed);
    /// The cells as a JSON object, which is what the engine takes: all of them, or only those that are changed.
    [[nodiscard]] QByteArray json(bool onlyChanged = false) const;
    [[nodiscard]] std::vector<FieldChange> changesSince(const records::Cells& before) const;
};

/// One repair, for any number of records.
struct Fix {
    enum class Kind { Set, Replace, ReadDates, ReadNumbers };
    enum class Scope { BadCells, AllRows, OneRow };

    Kind kind = Kind::Set;
    /// Empty for every column that the kind suits. Set needs one.
    QString column;
    /// The value; the text to replace; a date format; a decimal mark.
    QString text;
    QString replacement;
    Scope scope = Scope::BadCells;
    CaseRef row = CaseRef::None;

    /// Why it cannot be applied.
    [[nodiscard]] Result<> check() const;
    /// A cell that cannot be read in the stated form stays as it is.
    void apply(RejectedRecord& record) const;
};

} // namespace redrive::desk
