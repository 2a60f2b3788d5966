#pragma once

#include "core/desk/Case.h"

#include <QVarLengthArray>

#include <deque>
#include <unordered_map>

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

/// What is kept of a command that succeeded.
struct Success {
    qint64 id = 0;
    Print key{};
    Print target{};
    Print look{};
    Instant madeAt;
    std::optional<Instant> approvedAt;
};

struct Likeness {
    bool laterSuccess = false;
    /// An older open case, or any pending one. Of several open look-alikes the oldest goes first, on every desk.
    bool otherGoesFirst = false;
    bool otherUnsettled = false;
    /// Look-alikes that succeeded or still may. It rises only when a new one appears.
    qint64 weight = 0;
};

using Looks = QVarLengthArray<Print, 3>;
[[nodiscard]] Looks looksOf(const Case& subject);

/// Which commands look like which: for each look that some case has, its cases and its latest success.
class Alikes {
public:
    Alikes(sql::Database& database, const std::deque<Case>& cases) : m_database(database), m_cases(cases) {}

    /// `subject` may be a changed copy of a case.
    [[nodiscard]] Likeness of(const Case& subject) const;

    void readAhead(CaseRef ref) const;

    void addSuccess(const Success& success);
    /// Starts following a look that no case has yet, such as an edit's.
    void follow(Print look);
    /// Shows every followed look the stored successes that came after an attempt, and returns those under a key that
    /// `wanted` picks.
    std::vector<Success> recall(qint64 afterAttempt, Instant afterTime,
                                const std::function<bool(Print key)>& wanted = {});

    void caseChanged(const Looks& earlier, const Case& after);
    void loadChanges(qint64 afterRevision);
    bool flush(qint64 revision);

private:
    struct Census {
        int unsettled = 0;
        int pending = 0;
        qint64 oldest = 0;
    };
    struct Look {
        qint64 successes = 0;
        qint64 lastSuccess = 0;
        Instant lastApprovedAt;
        /// Every case that ever had this look.
        mutable QVarLengthArray<CaseRef, 2> cases;
        mutable std::optional<Census> census;
    };

    using Entry = std::pair<const Print, Look>;

    [[nodiscard]] const Entry* latestOf(CaseRef ref) const {
        return size_t(ref) < m_latest.size() ? m_latest[size_t(ref)] : nullptr;
    }
    [[nodiscard]] const Entry* entryOf(Print print, CaseRef ref) const;
    [[nodiscard]] const Census& censusOf(Print print, const Look& look) const;
    void note(const Success& success, bool isNew);

    sql::Database& m_database;
    const std::deque<Case>& m_cases;
    std::unordered_map<Print, Look> m_looks;
    /// By ref: the look that the case gained last, which spares a scan its look-up. Looks are never removed.
    std::vector<const Entry*> m_latest;
    std::vector<Print> m_unsaved;
};

} // namespace redrive::desk
