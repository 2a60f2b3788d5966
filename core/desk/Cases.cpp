#include "core/desk/Cases.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/QueueRules.h"
#include "core/desk/index/Index.h"
#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

using CasePointers = std::vector<const Case*>;

/// Sorts by keys taken once, which keeps the comparisons in the processor's cache.
template <class KeyOf> CaseRefs sortedBy(const CasePointers& cases, KeyOf keyOf) {
    using Key = std::decay_t<std::invoke_result_t<KeyOf, const Case&>>;
    std::vector<std::tuple<Key, qint64, CaseRef>> keyed;
    keyed.reserve(cases.size());
    for (const Case* each : cases)
        keyed.emplace_back(std::invoke(keyOf, *each), each->firstAttempt, each->ref);
    if (!std::is_sorted(keyed.begin(), keyed.end()))
        std::sort(keyed.begin(), keyed.end());
    CaseRefs refs;
    refs.reserve(keyed.size());
    for (const auto& each : keyed)
        refs.push_back(std::get<CaseRef>(each));
    return refs;
}

/// Ignores case, and puts "Account 9" before "Account 10".
QString naturalKey(const QString& text) {
    QString key = text.toCaseFolded();
    qsizetype digits = 0;
    while (digits < key.size() && key[key.size() - digits - 1].isDigit())
        ++digits;
    return digits == 0 ? key : key.insert(key.size() - digits, QChar(char16_t('0' + std::min<qsizetype>(digits, 40))));
}

CaseRefs sorted(Index& index, const CasePointers& cases, Column column) {
    const auto byText = [&](const CaseText& text) {
        // Neighbours often have the same text, and then share its key.
        return sortedBy(cases, [&, last = QString(), key = QString()](const Case& each) mutable {
            if (std::exchange(last, text(each)) != text(each))
                key = naturalKey(last);
            return key;
        });
    };
    const auto byNumber = [&](const std::function<qint64(const Case&)>& number) { return sortedBy(cases, number); };
    const Judge judge(index);
    switch (column) {
    case Column::Command:
        return byText(&Case::command);
    case Column::Subject:
        return byText(&Case::subject);
    case Column::Customer:
        return byText(&Case::customer);
    case Column::Maker:
        return byText(&Case::maker);
    case Column::Owner:
        return byText(&Case::owner);
    case Column::Cause:
        return byText(&Case::causeTitle);
    case Column::Amount:
        return sortedBy(cases, &Case::amount);
    case Column::Attempts:
        return byNumber(&Case::attempts);
    case Column::Opened:
        return byNumber([](const Case& each) { return epochMs(each.firstAt); });
    case Column::LastAttempt:
        return byNumber([](const Case& each) { return epochMs(each.lastAt); });
    case Column::Outlook:
        return byNumber([&](const Case& each) {
            const Reason reason = judge.outlook(each);
            return qint64(verdictOf(reason)) << 8 | qint64(reason);
        });
    default:
        return sortedBy(cases, &Case::firstAttempt);
    }
}

QString fieldsLine(const QByteArray& payload) {
    static const QSet<QString> routine{"locale",           "dateFormat",    "fromOfficeId", "toOfficeId",
                                       "fromClientId",     "toClientId",    "officeId",     "fromAccountType",
                                       "toAccountType",    "fromAccountId", "toAccountId",  "transferAmount",
                                       "transactionAmount"};
    QStringList parts;
    for (const Field& field : fieldsOf(Json::parseOrMissing(payload))) {
        if (!routine.contains(field.name))
            parts << field.name + ' ' + field.value.left(80).simplified();
    }
    return parts.join(" · ");
}

struct GroupCount {
    Group group;
    std::array<int, 256> reasons{};
    QVarLengthArray<SharedText, 4> codeLists;

    void add(const Case& each, Reason outlook, Instant now) {
        group.oldest = group.cases++ == 0 ? each.firstAt : std::min(group.oldest, each.firstAt);
        if (each.amount)
            group.amounts[each.currency] += *each.amount;
        if (const qint64 hoursAgo = std::max<qint64>(0, (now - each.lastAt) / 1h);
            hoursAgo < qint64(group.lastDay.size()))
            ++group.lastDay[group.lastDay.size() - 1 - hoursAgo];
        ++reasons[size_t(outlook)];
        if (!codeLists.contains(each.codes))
            codeLists.append(each.codes);
    }

    Group finish() {
        for (size_t reason = 0; reason < reasons.size(); ++reason) {
            if (reasons[reason] > 0)
                group.tally.add(Reason(reason), reasons[reason]);
        }
        group.commonest = Reason(std::ranges::max_element(reasons) - reasons.begin());
        for (const SharedText list : codeLists)
            group.codes += splitCodes(*list);
        group.codes.removeDuplicates();
        return std::move(group);
    }
};

template <class Visit> void forEachMatching(const Judge& judge, Queue queue, const Filter& filter, Visit visit) {
    const CaseBook& cases = judge.index.cases();
    const std::vector<bool> hasWords = judge.index.texts().having(filter.words(), cases.all().size() + 1);
    const std::function<Reason(const Case&)> outlook = [&](const Case& each) {
        cases.readAhead(each.ref);
        return judge.outlook(each);
    };
    cases.forEachListed(judge.now, [&](const Glance& each) {
        if (each.queue == queue && hasWords[size_t(each.ref)] &&
            filter.accepts({*each.subject, each.state, judge.now, judge.server.account.timeZone, outlook}))
            visit(*each.subject);
    });
}

} // namespace

std::vector<const Case*> matchingCases(Index& index, Queue queue, const Filter& filter) {
    CasePointers matching;
    forEachMatching(Judge(index), queue, filter, [&](const Case& each) { matching.push_back(&each); });
    return matching;
}

Result<CaseRefs> findCases(Desk& desk, Queue queue, const Filter& filter, Order order) {
    return desk.read([&](Index& index) {
        CaseRefs refs = sorted(index, matchingCases(index, queue, filter), order.column);
        if (order.descending)
            std::ranges::reverse(refs);
        return refs;
    });
}

Result<CaseRefs> casesWithIds(Desk& desk, Queue queue, const QStringList& ids) {
    return desk.read([&](Index& index) -> Result<CaseRefs> {
        CaseRefs refs;
        for (const QString& id : ids) {
            const Case* found = index.cases().find(queue, id);
            if (!found || !found->isListed(index.now()))
                return fail(ErrorCode::NotFound, Text::tr("%1 has no case \"%2\".").arg(titleOf(queue), id));
            refs.push_back(found->ref);
        }
        return refs;
    });
}

CaseRow rowOf(const Judge& judge, const Case& subject) {
    CaseRow row{subject, subject.state(judge.now), judge.outlook(subject)};
    if (subject.queue == Queue::Approvals)
        row.fields = fieldsLine(rulesOf(subject.queue).payload(judge.index, subject));
    return row;
}

Result<std::vector<CaseRow>> caseRows(Desk& desk, const CaseRefs& refs) {
    return desk.read([&](Index& index) {
        const Judge judge(index);
        std::vector<CaseRow> rows;
        rows.reserve(refs.size());
        for (const CaseRef ref : refs)
            rows.push_back(rowOf(judge, index.cases()[ref]));
        return rows;
    });
}

QString Group::outlook() const {
    return tally[Verdict::Ready] > 0 ? Text::tr("%1 ready").arg(countText(tally[Verdict::Ready])) : labelOf(commonest);
}

Tone Group::tone() const {
    return tally[Verdict::Ready] > 0 ? Tone::Good : toneOf(commonest);
}

Result<std::vector<Group>> groupCases(Desk& desk, Queue queue, const Filter& filter, Grouping grouping) {
    const QString termName = QStringList{"cause", "command", "maker", "owner"}.at(int(grouping));
    const auto field = std::array{&Case::cause, &Case::command, &Case::maker, &Case::owner}.at(size_t(grouping));
    return desk.read([&](Index& index) {
        const Judge judge(index);
        std::unordered_map<SharedText, GroupCount> counts;
        forEachMatching(judge, queue, filter, [&](const Case& each) {
            index.cases().readAhead(each.ref);
            const QString& key = each.*field;
            GroupCount& count = counts[each.*field];
            if (count.group.cases == 0) {
                const bool unowned = grouping == Grouping::Owner && key.isEmpty();
                count.group = {key,
                               grouping == Grouping::Cause ? *each.causeTitle
                               : unowned                   ? Text::tr("Unassigned")
                                                           : key,
                               termText(termName, unowned ? "none" : key)};
            }
            count.add(each, judge.outlook(each), judge.now);
        });
        std::vector<Group> groups;
        groups.reserve(counts.size());
        for (auto& [key, count] : counts)
            groups.push_back(count.finish());
        std::ranges::sort(
            groups, [](const Group& a, const Group& b) { return std::tie(b.cases, a.key) < std::tie(a.cases, b.key); });
        return groups;
    });
}

} // namespace redrive::desk
