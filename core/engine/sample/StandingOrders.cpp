#include "core/engine/sample/StandingOrders.h"

#include "core/domain/Text.h"
#include "core/engine/access/Users.h"
#include "core/engine/instructions/Attempts.h"
#include "core/engine/instructions/Chunk.h"
#include "core/engine/instructions/PartitionWork.h"
#include "core/engine/sample/Customers.h"
#include "core/sql/Transaction.h"

namespace redrive::engine::sample {

using namespace std::chrono_literals;

namespace {

constexpr int Payers = 420;
constexpr qint64 LeftUnpaid = 83;

struct OrderKind {
    const char* purpose;
    Recurrence::Unit unit;
    Priority priority;
    int dollars;
};
constexpr std::array OrderKinds{OrderKind{"Rent", Recurrence::Unit::Months, Priority::Urgent, 240},
                                OrderKind{"Cooperative dues", Recurrence::Unit::Weeks, Priority::Medium, 12},
                                OrderKind{"School fees", Recurrence::Unit::Months, Priority::High, 90},
                                OrderKind{"Family support", Recurrence::Unit::Weeks, Priority::High, 35},
                                OrderKind{"Insurance premium", Recurrence::Unit::Months, Priority::Medium, 28},
                                OrderKind{"Equipment lease", Recurrence::Unit::Weeks, Priority::Urgent, 55},
                                OrderKind{"Market levy", Recurrence::Unit::Weeks, Priority::Low, 4}};

class StandingOrders {
public:
    StandingOrders(sql::Database& database, QDate firstDay, const QTimeZone& zone)
        : m_database(database), m_firstDay(firstDay), m_zone(zone) {
        for (sql::Rows rows = database.select("SELECT id FROM clients ORDER BY id LIMIT ?", Payers); rows.next();)
            m_clients.push_back(rows.integer());
    }

    void sign() {
        if (m_clients.empty())
            return;
        const std::array payees{openAccount(false, true), openAccount(true, true)};
        const qint64 neverActivated = openAccount(true, false);
        for (int payer = 0; payer < Payers; ++payer) {
            const bool naira = payer % 3 != 0;
            const qint64 account = openAccount(naira, true);
            for (int order = 0; order <= payer % 2; ++order) {
                const OrderKind& kind = OrderKinds.at(below(OrderKinds.size()));
                const QDate from = m_firstDay.addDays(below(kind.unit == Recurrence::Unit::Weeks ? 7 : 30));
                const Recurrence rule{kind.unit, 1, from.day(), from.month(), from};
                const qint64 units = (kind.dollars + below(kind.dollars)) * (naira ? 500 : 1);
                const QString name = QString("%1 SO-%2").arg(kind.purpose).arg(4100 + 2 * payer + order);
                (void)insertInstruction(m_database,
                                        {0, account, payer % 141 == 1 ? neverActivated : payees.at(naira),
                                         kind.priority, InstructionStatus::Active, from, rule,
                                         *Amount::parse(QByteArray::number(units)), naira ? "NGN" : "USD", name});
            }
        }
    }

    void runOn(QDate date, bool withLockTimeouts) {
        Instant now = midnight(date) + 1s;
        const std::vector<Instruction> due = dueOn(date);
        for (const Instruction& instruction : due) {
            // The same few accounts run short again and again.
            if (below(100) >= (instruction.from % 12 == 0 ? 60 : 4) && instruction.recurrence.fallsOn(date))
                topUp(instruction, date);
        }
        startJobRun(m_database, date, now, "cron");
        const JobRun run = runUnderWay(m_database).value();
        const sql::Failure timeout(sql::Failure::Kind::Transient,
                                   Text::tr("The database reported: %1").arg("database is locked"));
        if (withLockTimeouts)
            settleChunk(m_database, run, std::span(due).last(std::min<size_t>(4, due.size())), now, &timeout);
        const auto inPlace = [&](const TransactionWork& work) { work(m_database); };
        for (const Partition& partition : partitionsLeft(m_database, run))
            PartitionWork(
                {inPlace, inPlace}, [&] { return now += Duration(20 + below(40)); }, run, partition)
                .carryOut();
    }

    /// The back office pays the oldest, and nearly all that were missed. Money has since come in for half of the rest.
    void clearBacklog(QDate lastDay) {
        std::vector<std::pair<qint64, QDate>> unpaidDates;
        for (sql::Rows rows =
                 m_database.select("SELECT instruction_id, due_day FROM instruction_history WHERE failure = 1 ORDER BY "
                                   "error_code <> ? OR instruction_id % 6 = 0, due_day, id",
                                   unpaid::Missed);
             rows.next();) {
            const qint64 id = rows.integer();
            unpaidDates.emplace_back(id, readDay(rows));
        }
        const qint64 clerk = findUser(m_database, BackOffice).value().id;
        qint64 left = m_database.integer("SELECT count(*) FROM instruction_cases").value_or(0);
        for (const auto& [id, due] : unpaidDates) {
            const Instruction instruction = findInstruction(m_database, id).value();
            const QDate date = std::min(due.addDays(1), lastDay);
            Attempts attempts(
                m_database,
                {.user = clerk, .at = midnight(date) + 10h + Duration(below(7'200'000)), .businessDate = date});
            attempts.recall(due, {id});
            if (left <= LeftUnpaid && below(2) == 0)
                continue;
            topUp(instruction, date);
            Book book(m_database, date, {instruction.from, instruction.to});
            if (left > LeftUnpaid && attempts.pay(book, instruction, due, instruction.amount)) {
                attempts.write(&book);
                --left;
            }
        }
    }

    /// Most accounts are ready for the next night.
    void fundNextRun(QDate lastDay) {
        for (const Instruction& instruction : dueOn(lastDay.addDays(1))) {
            if (instruction.nextDue > lastDay && below(10) > 0)
                topUp(instruction, lastDay);
        }
    }

private:
    [[nodiscard]] qint64 below(qint64 count) { return qint64(m_random() % quint64(count)); }
    [[nodiscard]] Instant midnight(QDate date) const { return instantOf(date.startOfDay(m_zone).toMSecsSinceEpoch()); }

    qint64 openAccount(bool naira, bool active) {
        const QDate since = active ? m_firstDay : QDate();
        return *m_database.insert("INSERT INTO savings_accounts (client_id, product_id, submitted_on, approved_on, "
                                  "activated_on, balance) VALUES (?, ?, ?, ?, ?, ?)",
                                  m_clients[m_opened++ % m_clients.size()], naira ? 2 : 1, m_firstDay, since, since,
                                  Amount{});
    }

    void topUp(const Instruction& instruction, QDate date) {
        Book book(m_database, date, {instruction.from});
        if (book.post(instruction.from, Posting::Deposit, {date, instruction.amount}))
            book.write();
    }

    [[nodiscard]] std::vector<Instruction> dueOn(QDate date) {
        return Instruction::readAll(
            m_database.select("SELECT " + Instruction::Columns +
                                  " FROM standing_instructions i WHERE next_due <= ? ORDER BY next_due, id",
                              dayNumber(date)));
    }

    sql::Database& m_database;
    QDate m_firstDay;
    QTimeZone m_zone;
    std::vector<qint64> m_clients;
    size_t m_opened = 0;
    std::mt19937_64 m_random{2672};
};

} // namespace

void payStandingOrders(sql::Database& database, QDate firstDay, QDate lastDay, const QTimeZone& zone) {
    sql::Transaction transaction(database);
    StandingOrders orders(database, firstDay, zone);
    orders.sign();
    for (QDate date = firstDay; date <= lastDay; date = date.addDays(1)) {
        if (date != lastDay.addDays(-4))
            orders.runOn(date, date == lastDay);
    }
    orders.clearBacklog(lastDay);
    orders.fundNextRun(lastDay);
    transaction.commit();
}

} // namespace redrive::engine::sample
