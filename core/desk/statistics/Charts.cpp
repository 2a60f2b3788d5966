#include "core/desk/statistics/Charts.h"

#include "core/desk/Desk.h"
#include "core/desk/Filter.h"
#include "core/desk/QueueRules.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/statistics/Traffic.h"
#include "core/domain/Text.h"

namespace redrive::desk {

using namespace std::chrono_literals;

namespace {

class Charter {
public:
    Charter(Index& index, Queue queue, Range range)
        : m_index(index), m_now(index.now()), m_many(rulesOf(queue).words().many),
          m_chart{.queue = queue, .buckets = Buckets(range, m_now, index.server().account.timeZone)} {}

    void countFailures() {
        describeFailures();
        addSeries(Text::tr("Recovered"), Tone::Good, "state:resolved");
        addSeries(Text::tr("Dismissed"), Tone::Neutral, "state:dismissed");
        addSeries(Text::tr("Still open"), Tone::Bad, {});
        forEachCase([&](const Glance& each) {
            if (const std::optional<int> bucket = m_chart.buckets.find(each.firstAt)) {
                const CaseState state = each.state;
                ++m_chart.series[state == CaseState::Resolved    ? 0
                                 : state == CaseState::Dismissed ? 1
                                                                 : 2]
                      .cases[*bucket];
            }
        });
    }

    void countCauses() {
        constexpr size_t MostNamed = 4;
        describeFailures();
        struct Cause {
            const Case* example = nullptr;
            std::vector<int> buckets;
        };
        std::unordered_map<SharedText, Cause> byCode;
        forEachCase([&](const Glance& each) {
            if (const std::optional<int> bucket = m_chart.buckets.find(each.firstAt))
                byCode.try_emplace(each.subject->cause, Cause{each.subject}).first->second.buckets.push_back(*bucket);
        });
        std::vector<Cause> causes;
        causes.reserve(byCode.size());
        for (auto& [code, cause] : byCode)
            causes.push_back(std::move(cause));
        std::ranges::sort(causes, {},
                          [](const Cause& each) { return std::pair(-std::ssize(each.buckets), *each.example->cause); });

        QString others = "state:any";
        for (const Cause& cause : causes) {
            if (m_chart.series.size() < MostNamed) {
                QString term = termText("cause", cause.example->cause);
                addSeries(cause.example->causeTitle, std::nullopt, "state:any " + term);
                others += ' ' + term.replace(term.indexOf(':'), 1, "!=");
            } else if (m_chart.series.size() == MostNamed) {
                addSeries(Text::tr("Other causes"), Tone::Neutral, others);
            }
            for (const int bucket : cause.buckets)
                ++m_chart.series.back().cases[bucket];
        }
    }

    void countRetryRate() {
        describe(Text::tr("Retry rate"), Text::tr("Retries, out of all attempts that the server logged"), "retried");
        m_chart.wholeName = Text::tr("attempts");
        const std::vector<Share> retries = countRetries();
        for (int bucket = 0; bucket < m_chart.buckets.size(); ++bucket)
            m_chart.shares.push_back(
                {retries[bucket].whole,
                 Traffic::between(m_index.database(), m_chart.buckets.edge(bucket), m_chart.buckets.edge(bucket + 1))});
    }

    void countRetrySuccess() {
        describe(Text::tr("Retry success rate"),
                 Text::tr("Retries that succeeded, out of all retries, whoever sent them"), "retried");
        m_chart.wholeName = Text::tr("retries");
        m_chart.shares = countRetries();
    }

    void countAttempts() {
        constexpr int Most = 6;
        for (int attempts = 1; attempts < Most; ++attempts)
            m_chart.categories.push_back({QString::number(attempts),
                                          QString(attempts == 1 ? "attempts<=%1" : "attempts:%1").arg(attempts),
                                          countText(attempts, Text::tr("attempt"), Text::tr("attempts"))});
        m_chart.categories.push_back(
            {QString("%1+").arg(Most), QString("attempts>=%1").arg(Most), Text::tr("%1 attempts or more").arg(Most)});
        countResolved(Text::tr("Attempts needed"), Text::tr("Resolved %1, by their number of attempts"),
                      [](const Case& each) { return std::clamp(each.attempts, 1, +Most) - 1; });
    }

    void countTimeToResolve() {
        static constexpr std::array<Duration, 5> Limits{1min, 10min, 1h, 8h, 24h};
        m_chart.categories = {{Text::tr("<1 min"), "took<1m", Text::tr("Under a minute")},
                              {Text::tr("<10 min"), "took>=1m took<10m", Text::tr("1 to 10 minutes")},
                              {Text::tr("<1 h"), "took>=10m took<1h", Text::tr("10 minutes to an hour")},
                              {Text::tr("<8 h"), "took>=1h took<8h", Text::tr("1 to 8 hours")},
                              {Text::tr("<1 day"), "took>=8h took<1d", Text::tr("8 to 24 hours")},
                              {Text::tr("longer"), "took>=1d", Text::tr("A day or more")}};
        countResolved(Text::tr("Time to resolve"), Text::tr("Resolved %1, by the time from first attempt to closing"),
                      [](const Case& each) {
                          return int(std::ranges::upper_bound(Limits, *each.endedAt() - each.firstAt) - Limits.begin());
                      });
    }

    Chart finish() {
        if (m_chart.categories.empty())
            m_chart.markers =
                changesBetween(m_index, m_chart.buckets.edge(0), m_chart.buckets.edge(m_chart.buckets.size()) - 1ms);
        return std::move(m_chart);
    }

private:
    template <class Visit> void forEachCase(Visit visit) {
        m_index.cases().forEachListed(m_now, [&](const Glance& each) {
            if (each.queue == m_chart.queue)
                visit(each);
        });
    }

    void describe(const QString& title, const QString& basis, const QString& timeTerm) {
        m_chart.title = title;
        m_chart.basis = basis;
        m_chart.timeTerm = timeTerm;
    }

    void describeFailures() {
        const QString title =
            m_chart.queue == Queue::Commands ? Text::tr("Failed %1 per %2") : Text::tr("New %1 per %2");
        describe(title.arg(m_many, m_chart.buckets.range().stepText()),
                 Text::tr("Each case once, at its first attempt"), "opened");
    }

    void addSeries(const QString& name, std::optional<Tone> tone, const QString& terms) {
        m_chart.series.push_back({name, tone, terms, std::vector<int>(m_chart.slotCount())});
    }

    /// By bucket: the retries that succeeded, out of all.
    std::vector<Share> countRetries() {
        addSeries(Text::tr("Cases retried"), Tone::Info, "state:any");
        std::vector<Share> retries(m_chart.buckets.size());
        std::vector<CaseRef> lastCounted(retries.size());
        forEachCase([&](const Glance& each) {
            for (const Instant& at : each.subject->retries) {
                const std::optional<int> bucket = m_chart.buckets.find(at);
                if (!bucket)
                    continue;
                ++retries[*bucket].whole;
                retries[*bucket].part +=
                    &at == &each.subject->retries.last() && each.subject->standing == Standing::Done ? 1 : 0;
                m_chart.series.front().cases[*bucket] +=
                    std::exchange(lastCounted[*bucket], each.ref) == each.ref ? 0 : 1;
            }
        });
        return retries;
    }

    void countResolved(const QString& title, const QString& basis, int (*categoryOf)(const Case&)) {
        describe(title, basis.arg(m_many), "closed");
        addSeries(Text::tr("Resolved"), Tone::Info, "state:resolved");
        forEachCase([&](const Glance& each) {
            const std::optional<Instant> end =
                each.state == CaseState::Resolved ? each.subject->endedAt() : std::nullopt;
            if (end && m_chart.buckets.find(*end))
                ++m_chart.series.front().cases[categoryOf(*each.subject)];
        });
    }

    Index& m_index;
    Instant m_now;
    QString m_many;
    Chart m_chart;
};

} // namespace

QString nameOf(ChartKind kind) {
    static const QStringList names{"failures", "causes", "retry-rate", "retry-success", "attempts", "time-to-resolve"};
    return names.at(int(kind));
}

Chart chartOf(Index& index, ChartKind kind, Queue queue, Range range) {
    constexpr std::array Counts{&Charter::countFailures,     &Charter::countCauses,   &Charter::countRetryRate,
                                &Charter::countRetrySuccess, &Charter::countAttempts, &Charter::countTimeToResolve};
    const bool isRate = kind == ChartKind::RetryRate || kind == ChartKind::RetrySuccess;
    Charter charter(index, isRate ? Queue::Commands : queue, range);
    std::invoke(Counts.at(size_t(kind)), charter);
    return charter.finish();
}

Result<Chart> makeChart(Desk& desk, ChartKind kind, Queue queue, Range range) {
    return desk.read([&](Index& index) { return chartOf(index, kind, queue, range); });
}

} // namespace redrive::desk
