#pragma once

#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;

/// A change that the server took: at once, or into maker-checker, where it is a case in Approvals.
enum class Applied { Done, AwaitingApproval };

struct DateChange {
    QDate from;
    QDate to;
    CaseRefs unblocked; ///< Commands and approvals whose date would no longer be ahead.
    CaseRefs blocked;   ///< Those whose date would be ahead again.
    /// What moving back, or by more than a day, does. When not empty, the change needs a further confirmation.
    QString warning;
    /// What else is worth knowing, such as that the date would be ahead of the calendar.
    QString remark;
};

/// Fails, with the reason, when this user cannot change the date on this server.
[[nodiscard]] Result<DateChange> previewDateChange(Desk& desk, QDate to);
/// Uses the network. Fails with Conflict if the date is no longer `change.from`.
[[nodiscard]] Result<Applied> changeBusinessDate(Desk& desk, const DateChange& change, const QString& reason,
                                                 bool warningConfirmed);

struct CodeUse {
    QString code;
    QString title;
    bool listed = false;
    int seen = 0;    ///< Cases whose last failure has this code.
    int covered = 0; ///< Those that the list, with this code on it, would have made recoverable.
};

/// The codes on `list`, which need not be saved yet, and then those seen in failures, most useful first.
[[nodiscard]] Result<std::vector<CodeUse>> codeUses(Desk& desk, const QStringList& list);
/// Refuses a malformed code, or a list past the server's length limit.
[[nodiscard]] Result<> checkCodes(const QStringList& list);
/// Uses the network. Fails with Conflict if the server's list is no longer `from`.
[[nodiscard]] Result<Applied> changeCodes(Desk& desk, const QStringList& from, const QStringList& to,
                                          const QString& reason);

/// A change of the business date or a setting on the server, by anyone.
struct ServerChange {
    enum class Kind { BusinessDate, Setting };
    Kind kind = Kind::BusinessDate;
    Instant at;
    QString user;
    QString title; ///< "Business date moved to 2 Jan 2027"
};

/// Oldest first.
[[nodiscard]] Result<std::vector<ServerChange>> serverChanges(Desk& desk, Instant from, Instant to);

/// The causes under which changes to the controls wait in Approvals.
inline constexpr auto DateChangeCause = "UPDATE_BUSINESS_DATE";
inline constexpr auto SettingChangeCause = "UPDATE_CONFIGURATION";

} // namespace redrive::desk
