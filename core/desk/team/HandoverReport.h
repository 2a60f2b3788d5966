#pragma once

#include "core/desk/team/Handover.h"

namespace redrive::desk {

struct ReportTable {
    QString title;
    /// A heading that ends in a space is aligned right, with its column.
    QStringList headings;
    QList<QStringList> rows;
};

/// A handover in words, for the terminal, the window and the page alike.
struct HandoverReport {
    QString title;
    QString period;
    QString sum; ///< "120 opening + 4,000 new − 3,950 resolved − 20 dismissed = 150 closing"
    /// None is empty.
    std::vector<ReportTable> tables;

    explicit HandoverReport(const Handover& handover);
    /// In the subset that QTextDocument lays out, with every text escaped.
    [[nodiscard]] QString html() const;
};

} // namespace redrive::desk
