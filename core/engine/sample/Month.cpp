#include "core/engine/sample/Month.h"

#include "core/engine/access/Users.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/engine/controls/Settings.h"
#include "core/engine/sample/Customers.h"
#include "core/engine/sample/StandingOrders.h"

namespace redrive::engine::sample {

using namespace std::chrono_literals;

namespace {

/// It has no clock changes, so every day has 24 hours.
constexpr auto Zone = "Africa/Lagos";
constexpr int Days = 30;
constexpr std::array HourWeights{2, 1, 1, 1, 1, 3, 8, 16, 30, 42, 48, 46, 40, 42, 44, 42, 38, 32, 26, 20, 14, 9, 6, 3};

/// How many requests failed on this day before someone moved the business date. Most nights it moves on time.
qint64 failuresBeforeTheMove(qint64 day) {
    return day == 7 ? 120 : day == 18 ? 310 : day == 25 ? 70 : 0;
}

/// Spreads commands over the month: busy by day, quiet at night and on Sundays.
class Rhythm {
public:
    explicit Rhythm(QDate firstDay) {
        double total = 0;
        for (int hour = 0; hour < Days * 24; ++hour) {
            const int weekday = firstDay.addDays(hour / 24).dayOfWeek();
            const double dayWeight = weekday == Qt::Sunday ? 0.45 : weekday == Qt::Saturday ? 0.75 : 1;
            const double rush = hour % 24 < 2 ? double(failuresBeforeTheMove(hour / 24)) / 3 : 0;
            m_totals.push_back(total += HourWeights.at(hour % 24) * dayWeight + rush);
        }
    }

    /// When this share of the month's commands has been sent.
    [[nodiscard]] Duration offsetAt(double share) const {
        const double reached = share * m_totals.back();
        const auto hour = std::upper_bound(m_totals.begin(), m_totals.end() - 1, reached);
        const double before = hour == m_totals.begin() ? 0 : hour[-1];
        const double hours = double(hour - m_totals.begin()) + (reached - before) / (*hour - before);
        return Duration(qint64(hours * 3'600'000));
    }

private:
    std::vector<double> m_totals;
};

class Month {
public:
    Month(sql::Database& database, const SampleOptions& options, QDate today, Instant midnight)
        : m_options(options), m_firstDay(today.addDays(-Days)), m_start(midnight - std::chrono::days(Days)),
          m_blocked(std::min<qint64>(4000, options.commands / 5)), m_simulation(database, m_start),
          m_customers(m_simulation) {}

    void live(Instant now) {
        moveBusinessDate(m_firstDay, SystemName);
        m_simulation.send(m_simulation.message(BackOffice, u"UPDATE", u"CONFIGURATION", *settingId("maker-checker"),
                                               R"({"enabled":true})"));
        m_simulation.send(
            m_simulation.message(BackOffice, u"UPDATE", u"PERMISSION", 0,
                                 R"({"permissions":{"CREATE_ACCOUNTTRANSFER":true,"APPROVE_SAVINGSACCOUNT":true}})"));
        liveThirtyDays(m_options.commands - m_blocked - m_blocked / 5);
        liveTheLastNight(now);
        m_simulation.commit();
    }

private:
    void liveThirtyDays(qint64 commands) {
        const Rhythm rhythm(m_firstDay);
        // A large sample has about a tenth failed in all. In a small one the last night alone exceeds that.
        const double mistakes =
            std::max(0.02, (0.1 * double(m_options.commands) - 1.5 * double(m_blocked)) / double(commands));
        const qint64 leftFrom = commands - 4 * std::min<qint64>(200, commands / 50);
        while (m_simulation.sent() < commands) {
            const qint64 sent = m_simulation.sent();
            const Duration offset = rhythm.offsetAt(shareAfter(sent) / double(commands));
            if (!passMidnight(offset)) {
                if (sent >= leftFrom && sent % 4 == 0)
                    m_customers.leaveForAChecker();
                else if (!m_simulation.doNextDue())
                    doSomethingNew(mistakes);
            }
            report();
        }
        if (const QDate yesterday = m_firstDay.addDays(Days - 1); m_simulation.businessDate() < yesterday)
            moveBusinessDate(yesterday, SystemName);
    }

    void doSomethingNew(double shareOfMistakes) {
        // Follow-ups fill the other turns, and are not mistakes.
        constexpr double ShareOfNewDeeds = 0.77;
        if (m_simulation.chance(shareOfMistakes / ShareOfNewDeeds))
            m_customers.makeAMistake();
        else
            m_customers.doOrdinaryBusiness();
    }

    /// Moves the clock. If the business date is then behind, sends what that brings about and returns true.
    bool passMidnight(Duration offset) {
        const auto day = std::chrono::floor<std::chrono::days>(offset);
        const QDate date = m_firstDay.addDays(day.count());
        const bool behind = m_simulation.businessDate() < date;
        const qint64 failures = failuresBeforeTheMove(day.count());
        m_simulation.advanceTo(m_start + (behind && failures == 0 ? day + 400ms : offset));
        if (!behind)
            return false;
        if (m_lateFailures++ >= failures || offset - day > 3h) {
            moveBusinessDate(date, failures == 0 ? SystemName : NightShift);
            m_lateFailures = 0;
        } else if (!m_simulation.chance(0.5) || !m_simulation.doNextDue()) {
            m_customers.applyPersistently(m_customers.application(date));
        }
        return true;
    }

    void liveTheLastNight(Instant now) {
        const Instant midnight = m_start + std::chrono::days(Days);
        const QDate today = m_firstDay.addDays(Days);
        const qint64 commands = m_options.commands - m_simulation.sent();
        std::vector<std::pair<Message, int>> retrying;
        for (qint64 done = 0, fresh = m_blocked; done < commands; ++done, report()) {
            const double share = shareAfter(done) / double(commands);
            m_simulation.advanceTo(midnight + Duration(qint64(share * double((now - midnight).count()))));
            if (m_simulation.below(commands - done) < fresh) {
                --fresh;
                const Message application = m_customers.application(today);
                m_simulation.send(application);
                if (m_simulation.chance(0.2))
                    retrying.emplace_back(application, 1 + m_simulation.chance(0.3));
            } else if (retrying.empty() || m_simulation.chance(0.04)) {
                m_customers.depositOn(today);
            } else {
                std::swap(m_simulation.anyOf(retrying), retrying.back());
                m_simulation.send(retrying.back().first);
                if (--retrying.back().second == 0)
                    retrying.pop_back();
            }
        }
    }

    /// `count` and a random fraction, so that commands are not evenly spaced.
    [[nodiscard]] double shareAfter(qint64 count) { return double(count) + double(m_simulation.below(1000)) / 1000; }

    void moveBusinessDate(QDate date, const QString& maker) {
        m_simulation.send(
            m_simulation.message(maker, u"UPDATE", u"BUSINESS_DATE", 0, businessDateRequest(BusinessDateType, date)));
    }

    void report() {
        const int percent = int(m_simulation.sent() * 100 / m_options.commands);
        if (std::exchange(m_percent, percent) != percent && m_options.progress)
            m_options.progress(percent);
    }

    const SampleOptions& m_options;
    QDate m_firstDay;
    Instant m_start;
    qint64 m_blocked;
    Simulation m_simulation;
    Customers m_customers;
    qint64 m_lateFailures = 0;
    int m_percent = -1;
};

} // namespace

void liveAMonth(sql::Database& database, const SampleOptions& options, Instant now) {
    const QTimeZone zone(Zone);
    const QDate today = wallTime(now, zone).date();
    database.run("UPDATE store SET time_zone = ?, sample = 1", Zone);
    database.run("INSERT INTO savings_products (name, currency) VALUES ('Naira savings', 'NGN')");
    Month(database, options, today, instantOf(today.startOfDay(zone).toMSecsSinceEpoch())).live(now);
    payStandingOrders(database, today.addDays(-Days), today.addDays(-1), zone);
}

} // namespace redrive::engine::sample
