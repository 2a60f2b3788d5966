#include "core/desk/commands/CommandLog.h"

#include "core/desk/approvals/ApprovalCases.h"
#include "core/desk/commands/Attempts.h"
#include "core/desk/commands/CommandCases.h"
#include "core/desk/commands/Payload.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/statistics/Traffic.h"
#include "core/domain/FlowKey.h"

namespace redrive::desk {

namespace {

class LogReader {
public:
    explicit LogReader(Index& index)
        : m_index(index), m_database(index.database()), m_cases(index.cases()),
          m_newestAttempt(m_database.integer("SELECT max(id) FROM attempts").value_or(0)),
          m_newestSuccess(m_database.integer("SELECT max(id) FROM successes").value_or(0)) {}

    void apply(LogEntry& entry) {
        const bool succeeded = entry.row.status == CommandStatus::Processed;
        const std::optional<Attempt> before =
            entry.row.id <= m_newestAttempt ? findAttempt(m_database, entry.row.id) : std::nullopt;
        if (succeeded && !keepSuccess(entry) && !before)
            return;
        if (!before && entry.row.status != CommandStatus::Rejected)
            m_traffic.add(entry.row.madeAt);
        if (before)
            update(entry, *before);
        else if (const std::optional<CaseRef> ref = caseFor(entry))
            join(entry, m_cases[*ref], std::nullopt);
        else if (!succeeded && entry.row.status != CommandStatus::Rejected)
            join(entry, m_cases.blank(Queue::Commands, QString::number(entry.row.id), entry.row.madeAt), std::nullopt);
        markOtherUsersOfKey(entry);
    }

    void finish() {
        if (m_firstOpened)
            recallEarlierSuccesses();
        std::vector<sql::Value> values;
        values.reserve(m_successes.size() * 6);
        for (const Success& success : m_successes) {
            m_cases.alikes().addSuccess(success);
            values.insert(values.end(),
                          {success.id, sql::bound(success.key), sql::bound(success.target), sql::bound(success.look),
                           sql::bound(success.madeAt), sql::bound(success.approvedAt)});
        }
        m_database.insertRows("successes", 6, values);
        m_traffic.store(m_database);
    }

private:
    /// Whether it is new.
    bool keepSuccess(const LogEntry& entry) {
        const client::CommandRow& row = entry.row;
        if ((!m_successes.empty() && m_successes.back().id == row.id) ||
            (row.id <= m_newestSuccess && m_database.integer("SELECT 1 FROM successes WHERE id = ?", row.id)))
            return false;
        m_successes.push_back({row.id, entry.key, entry.target, entry.look, row.madeAt, row.checkedAt});
        noteLoggedChange(m_index, row);
        return true;
    }

    [[nodiscard]] static bool isAimedAt(const Case& subject, Print target) {
        return subject.target == target || subject.editedTarget == target;
    }

    /// Whether a row under a case's key is another attempt at it.
    [[nodiscard]] static bool continues(const LogEntry& entry, const Case& subject) {
        // A step retries only its own failure, wherever an edit has aimed it. After anything else it pays again.
        if (isFlowKey(entry.row.originalKey))
            return subject.standing == Standing::Open;
        // A finished case's key comes again only after a purge or a withdrawal. The same request is then still done;
        // any other is new.
        const bool finished = subject.standing == Standing::Rejected ||
                              (subject.standing == Standing::Done && subject.lastLook != entry.look);
        return isAimedAt(subject, entry.target) && !finished;
    }

    /// The case of a row that has not been seen before.
    std::optional<CaseRef> caseFor(const LogEntry& entry) {
        const client::CommandRow& row = entry.row;
        if (const std::optional<qint64> named = rowNamedBy(row.originalKey)) {
            const std::optional<Attempt> retried = findAttempt(m_database, *named);
            if (retried && retried->row.action == row.action && retried->row.entity == row.entity &&
                retried->row.path == row.path)
                return retried->ref;
        }
        for (const Print key : {entry.key, entry.hashedKey}) {
            for (const CaseRef ref : key == Print::None ? QList<CaseRef>{} : m_cases.underKey(key)) {
                if (m_cases[ref].key == key && continues(entry, m_cases[ref]))
                    return ref;
            }
        }
        return std::nullopt;
    }

    void update(LogEntry& entry, const Attempt& before) {
        if (entry.row.action.isEmpty()) { // Deleted, so the feed has only its id.
            const CommandStatus status = entry.row.status;
            entry = entriesOf({before.row}).front();
            entry.row.status = status;
        }
        const client::CommandRow& row = entry.row;
        if (row.status != before.row.status || row.key != before.row.key || row.result != before.row.result)
            join(entry, m_cases[before.ref], before.row.status);
    }

    void join(LogEntry& entry, Case subject, std::optional<CommandStatus> statusBefore) {
        client::CommandRow& row = entry.row;
        maskPasswords(row);
        const QString words = addAttempt(subject, entry, statusBefore, m_index.now());
        const bool neverACase = subject.failures == 0 && subject.standing == Standing::Done && !row.checkedAt;
        const CaseRef ref = m_cases.save(std::move(subject));
        if (neverACase && statusBefore != CommandStatus::AwaitingApproval)
            dropAttempt(m_database, row.id);
        else
            saveAttempt(m_database, ref, row);
        if (!words.isEmpty())
            m_index.texts().add(ref, words);
        if (row.status == CommandStatus::AwaitingApproval || statusBefore == CommandStatus::AwaitingApproval)
            followApproval(m_index, row);
        m_newestAttempt = std::max(m_newestAttempt, row.id);
        if (!statusBefore && row.status != CommandStatus::Processed && !m_firstOpened)
            m_firstOpened = {row.id, row.madeAt};
    }

    /// While a request for another target holds a key, sending a case under it would only replay that request.
    void markOtherUsersOfKey(const LogEntry& entry) {
        if (entry.key == Print::None)
            return;
        const bool taken = entry.row.keyState == client::KeyState::Held;
        for (const CaseRef ref : m_cases.underKey(entry.key)) {
            const Case& other = m_cases[ref];
            if (other.key == entry.key && other.lastAttempt < entry.row.id && other.keyTaken != taken)
                m_cases.change(ref, [&](Case& changed) { changed.keyTaken = taken; });
        }
    }

    /// A failure can commit, and be read, after successes with higher ids.
    void recallEarlierSuccesses() {
        const auto isFollowed = [&](Print key) { return !m_cases.underKey(key).isEmpty(); };
        for (const Success& success :
             m_cases.alikes().recall(m_firstOpened->first, m_firstOpened->second, isFollowed)) {
            for (const CaseRef ref : m_cases.underKey(success.key)) {
                const Case& subject = m_cases[ref];
                if (subject.key != success.key || subject.lastAttempt >= success.id ||
                    subject.standing != Standing::Open)
                    continue;
                m_cases.change(ref, [&](Case& changed) {
                    changed.keyTaken = !isAimedAt(changed, success.target);
                    if (!changed.keyTaken) {
                        changed.standing = Standing::Done;
                        changed.closedAt = success.madeAt;
                        ++changed.attempts;
                        changed.retries << success.madeAt;
                    }
                });
            }
        }
    }

    Index& m_index;
    sql::Database& m_database;
    CaseBook& m_cases;
    qint64 m_newestAttempt;
    qint64 m_newestSuccess;
    std::vector<Success> m_successes;
    Traffic m_traffic;
    std::optional<std::pair<qint64, Instant>> m_firstOpened;
};

} // namespace

void applyCommandLog(Index& index, std::vector<LogEntry> entries) {
    if (entries.empty())
        return;
    LogReader reader(index);
    for (LogEntry& entry : entries)
        reader.apply(entry);
    reader.finish();
    index.touch();
}

} // namespace redrive::desk
