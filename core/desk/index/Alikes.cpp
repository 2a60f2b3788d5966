#include "core/desk/index/Alikes.h"

#include "core/sql/Database.h"

namespace redrive::desk {

namespace {

bool isPending(const Case& subject) {
    return subject.standing == Standing::Processing || subject.standing == Standing::AwaitingChecker ||
           subject.isInDoubt();
}

/// Dismissing a case does not stop a request that is under way, and a success counts here until the log shows it.
bool isUnsettled(const Case& subject) {
    return isPending(subject) || (subject.standing == Standing::Open && !subject.dismissedAt);
}

} // namespace

Looks looksOf(const Case& subject) {
    Looks looks;
    for (const Print look : {subject.firstLook, subject.lastLook, subject.editedLook}) {
        if (look != Print::None && !looks.contains(look))
            looks.append(look);
    }
    return looks;
}

const Alikes::Census& Alikes::censusOf(Print print, const Look& look) const {
    if (look.census)
        return *look.census;
    std::sort(look.cases.begin(), look.cases.end());
    look.cases.erase(std::unique(look.cases.begin(), look.cases.end()), look.cases.end());
    Census& census = look.census.emplace(Census{});
    for (const CaseRef ref : look.cases) {
        const Case& member = m_cases[size_t(ref) - 1];
        if (!isUnsettled(member) || !looksOf(member).contains(print))
            continue;
        census.oldest = census.unsettled++ == 0 ? member.firstAttempt : std::min(census.oldest, member.firstAttempt);
        census.pending += isPending(member) ? 1 : 0;
    }
    return census;
}

const Alikes::Entry* Alikes::entryOf(Print print, CaseRef ref) const {
    if (const Entry* latest = latestOf(ref); latest && latest->first == print)
        return latest;
    const auto found = m_looks.find(print);
    return found == m_looks.end() ? nullptr : &*found;
}

void Alikes::readAhead(CaseRef ref) const {
    if (const Entry* latest = latestOf(ref)) {
        __builtin_prefetch(latest);
        __builtin_prefetch(&latest->second.census);
    }
}

Likeness Alikes::of(const Case& subject) const {
    Likeness likeness;
    const Case& stored = m_cases[size_t(subject.ref) - 1];
    for (const Print print : looksOf(subject)) {
        const Entry* found = entryOf(print, subject.ref);
        if (!found)
            continue;
        const Look& look = found->second;
        const Census& census = censusOf(print, look);
        const bool counted = isUnsettled(stored) && looksOf(stored).contains(print);
        const int others = census.unsettled - (counted ? 1 : 0);
        const int othersPending = census.pending - (counted && isPending(stored) ? 1 : 0);
        likeness.laterSuccess |= look.lastSuccess > subject.firstAttempt || look.lastApprovedAt > subject.firstAt;
        likeness.otherGoesFirst |= othersPending > 0 || (others > 0 && census.oldest < subject.firstAttempt);
        likeness.otherUnsettled |= others > 0;
        likeness.weight += look.successes + others;
    }
    return likeness;
}

void Alikes::addSuccess(const Success& success) {
    note(success, true);
}

void Alikes::note(const Success& success, bool isNew) {
    const auto found = m_looks.find(success.look);
    if (found == m_looks.end())
        return;
    Look& look = found->second;
    const Instant approvedAt = success.approvedAt.value_or(Instant{});
    if (!isNew && success.id <= look.lastSuccess && approvedAt <= look.lastApprovedAt)
        return;
    ++look.successes;
    look.lastSuccess = std::max(look.lastSuccess, success.id);
    look.lastApprovedAt = std::max(look.lastApprovedAt, approvedAt);
    m_unsaved.push_back(success.look);
}

void Alikes::follow(Print look) {
    m_looks.try_emplace(look);
    m_unsaved.push_back(look);
}

std::vector<Success> Alikes::recall(qint64 afterAttempt, Instant afterTime, const std::function<bool(Print)>& wanted) {
    std::vector<Success> picked;
    sql::Rows rows = m_database.select("SELECT * FROM successes WHERE id > ? UNION ALL "
                                       "SELECT * FROM successes WHERE approved_at > ? AND +id <= ?",
                                       afterAttempt, afterTime, afterAttempt);
    while (rows.next()) {
        const Success success{rows.integer(),   rows.as<Print>(), rows.as<Print>(),
                              rows.as<Print>(), rows.instant(),   rows.optionalInstant()};
        note(success, false);
        if (wanted && wanted(success.key))
            picked.push_back(success);
    }
    return picked;
}

void Alikes::caseChanged(const Looks& earlier, const Case& after) {
    for (const Print print : earlier) {
        if (const auto found = m_looks.find(print); found != m_looks.end())
            found->second.census.reset();
    }
    if (after.queue != Queue::Commands || after.standing == Standing::Done)
        return;
    for (const Print print : looksOf(after)) {
        if (!earlier.contains(print)) {
            Entry& entry = *m_looks.try_emplace(print).first;
            entry.second.cases.append(after.ref);
            entry.second.census.reset();
            m_latest.resize(std::max(m_latest.size(), size_t(after.ref) + 1));
            m_latest[size_t(after.ref)] = &entry;
        }
    }
}

void Alikes::loadChanges(qint64 afterRevision) {
    sql::Rows rows = m_database.select(
        "SELECT look, successes, last_success, last_approved_at FROM looks WHERE revision > ?", afterRevision);
    while (rows.next()) {
        Look& look = m_looks[rows.as<Print>()];
        look.successes = rows.integer();
        look.lastSuccess = rows.integer();
        look.lastApprovedAt = rows.instant();
    }
}

bool Alikes::flush(qint64 revision) {
    std::vector<Print> prints = std::exchange(m_unsaved, {});
    std::ranges::sort(prints);
    prints.erase(std::unique(prints.begin(), prints.end()), prints.end());
    for (const Print print : prints) {
        const Look& look = m_looks.at(print);
        m_database.run("INSERT OR REPLACE INTO looks VALUES (?, ?, ?, ?, ?)", print, revision, look.successes,
                       look.lastSuccess, look.lastApprovedAt);
    }
    return !prints.empty();
}

} // namespace redrive::desk
