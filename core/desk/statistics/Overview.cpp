#include "core/desk/statistics/Overview.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/QueueRules.h"
#include "core/desk/index/Index.h"
#include "core/desk/statistics/Charts.h"
#include "core/domain/Text.h"

#include <set>

namespace redrive::desk {

namespace {

struct NeedCount {
    Need need;
    Verdict verdict = Verdict::Ready;
    /// By cause: one of its cases, and their number.
    std::unordered_map<SharedText, std::pair<const Case*, int>> causes;

    void add(const Case& each, Instant now) {
        need.oldest = need.cases++ == 0 ? each.firstAt : std::min(need.oldest, each.firstAt);
        need.waited += now - each.firstAt;
        if (each.amount)
            need.amounts[each.currency] += *each.amount;
        ++causes.try_emplace(each.cause, &each, 0).first->second.second;
    }

    Need finish() {
        const Case& commonest = *std::ranges::max_element(causes, {}, [](const auto& cause) {
                                     return std::pair(cause.second.second, cause.second.first->ref);
                                 })->second.first;
        const QueueWords& words = rulesOf(commonest.queue).words();
        const QString counted = countText(need.cases, words.one, words.many);
        need.queue = commonest.queue;
        need.filter = termText("outlook", nameOf(verdict));
        need.causes = causes.size() == 1
                          ? *commonest.causeTitle
                          : Text::tr("%1, and %2")
                                .arg(commonest.causeTitle, countText(std::ssize(causes) - 1, Text::tr("other cause"),
                                                                     Text::tr("other causes")));
        if (verdict == Verdict::Ready) {
            need.action = mainAction(need.queue);
            need.title = Text::tr("%1 ready to %2").arg(counted, titleOf(*need.action).toLower());
        } else {
            need.filter += ' ' + termText("cause", commonest.cause);
            need.title = (verdict == Verdict::Blocked ? Text::tr("%1 blocked") : Text::tr("%1 waiting for a decision"))
                             .arg(counted);
        }
        return std::move(need);
    }
};

/// Gives each of the needs in `measures` its place by that measure, where that is better than the one it has.
template <class Measure> void award(std::vector<std::pair<Measure, size_t>> measures, std::vector<size_t>& places) {
    std::ranges::sort(measures, std::greater{});
    for (size_t place = 0; place < measures.size(); ++place)
        places[measures[place].second] = std::min(places[measures[place].second], place);
}

std::vector<Need> ranked(std::vector<Need> needs) {
    std::ranges::sort(needs, {}, [](const Need& need) { return std::tie(need.queue, need.filter); });
    QMap<QString, std::vector<std::pair<Amount, size_t>>> byCurrency;
    std::vector<std::pair<Duration, size_t>> byWait;
    std::vector<std::pair<int, size_t>> byCases;
    for (size_t each = 0; each < needs.size(); ++each) {
        for (const auto& [currency, amount] : needs[each].amounts.asKeyValueRange())
            byCurrency[currency].emplace_back(amount, each);
        byWait.emplace_back(needs[each].waited, each);
        byCases.emplace_back(needs[each].cases, each);
    }
    std::vector<size_t> byMoney(needs.size(), needs.size());
    for (const auto& amounts : byCurrency)
        award(amounts, byMoney);
    std::vector<size_t> best = byMoney;
    award(byWait, best);
    award(byCases, best);

    std::vector<size_t> order(needs.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](size_t each) { return std::pair(best[each], byMoney[each]); });
    std::vector<Need> sorted;
    sorted.reserve(needs.size());
    for (const size_t each : order)
        sorted.push_back(std::move(needs[each]));
    return sorted;
}

/// Its approval or its transaction is a case too, and carries the money.
bool standsInAnotherQueue(const Case& each) {
    return each.queue == Queue::Commands &&
           (each.standing == Standing::AwaitingChecker || each.obstacle == Obstacle::OwnedByFlow);
}

Share retrySuccessOfWeek(Index& index) {
    Share week;
    for (const Share share :
         chartOf(index, ChartKind::RetrySuccess, Queue::Commands, Range::last(std::chrono::weeks(1))).shares)
        week = {week.part + share.part, week.whole + share.whole};
    return week;
}

} // namespace

Result<Overview> overview(Desk& desk, std::optional<Instant> lastVisit) {
    return desk.read([&](Index& index) {
        const Judge judge(index);
        Overview figures{.now = judge.now, .retrySuccess = retrySuccessOfWeek(index)};
        for (const Queue queue : AllQueues)
            figures.queues[queue] = {};
        std::map<std::tuple<Queue, Verdict, const QString*>, NeedCount> counts;
        index.cases().forEachListed(judge.now, [&](const Glance& glance) {
            if (isClosed(glance.state))
                return;
            index.cases().readAhead(glance.ref);
            const Case& each = *glance.subject;
            const Verdict verdict = verdictOf(judge.outlook(each));
            const bool holdsMoney = each.amount && !standsInAnotherQueue(each);
            for (QueueFigures* tally : {&figures.queues[each.queue], &figures.all}) {
                ++tally->open;
                tally->withMoney += holdsMoney ? 1 : 0;
                tally->fresh += lastVisit && each.firstAt > *lastVisit ? 1 : 0;
                tally->ready += verdict == Verdict::Ready ? 1 : 0;
                tally->oldest = std::min(tally->oldest.value_or(each.firstAt), each.firstAt);
            }
            if (holdsMoney)
                figures.heldUp[each.currency] += *each.amount;
            if (verdict == Verdict::AlreadyDone)
                return;
            NeedCount& count = counts[{each.queue, verdict, verdict == Verdict::Ready ? nullptr : &*each.cause}];
            count.verdict = verdict;
            count.add(each, judge.now);
        });
        for (auto& [key, count] : counts)
            figures.needs.push_back(count.finish());
        figures.needs = ranked(std::move(figures.needs));
        return figures;
    });
}

Result<std::vector<OpenCause>> openCauses(Desk& desk) {
    return desk.read([](Index& index) {
        std::set<std::pair<Queue, const QString*>> seen;
        std::vector<OpenCause> causes;
        index.cases().forEachListed(index.now(), [&](const Glance& each) {
            if (each.queue != Queue::Approvals && !isClosed(each.state) &&
                seen.insert({each.queue, &*each.subject->cause}).second)
                causes.push_back({each.queue, each.subject->cause, each.subject->causeTitle});
        });
        return causes;
    });
}

} // namespace redrive::desk
