#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/instructions/PartitionWork.h"
#include "tests/engine/Log.h"
#include "tests/support/engine/Instructions.h"

#include <random>
#include <set>

namespace redrive::test {

namespace {

constexpr int ModelAccounts = 8;
using DueDate = std::pair<qint64, QDate>;

/// The job as one loop, with no transactions and no faults.
struct SequentialBank {
    struct Order {
        qint64 id;
        int from;
        int to;
        int priority;
        int amount;
        int everyDays;
        QDate unfinishedFrom = Today;
    };
    std::map<int, int> balances;
    std::vector<Order> orders;
    std::set<DueDate> paid;
    std::set<DueDate> failed;

    void pay(const Order& order, QDate due, bool broken) {
        if (paid.contains({order.id, due}))
            return;
        const bool moves = !broken && balances[order.from] >= order.amount;
        (moves ? paid : failed).insert({order.id, due});
        balances[order.from] -= moves ? order.amount : 0;
        balances[order.to] += moves ? order.amount : 0;
    }

    void run(QDate date, qint64 broken) {
        std::ranges::sort(orders, {}, [](const Order& order) { return std::pair(order.priority, order.id); });
        for (Order& order : orders) {
            for (QDate& day = order.unfinishedFrom; day <= date; day = day.addDays(1)) {
                if (Today.daysTo(day) % order.everyDays != 0)
                    continue;
                pay(order, day, day < date || order.id == broken);
                if (day == date && !paid.contains({order.id, day}))
                    break;
            }
        }
    }
};

/// The real job and the model side by side, with the job's transactions spoilt at random.
class Trial {
public:
    explicit Trial(int seed) : m_random(seed) {
        // Money that arrives in a run is certain to be there only within a partition.
        const bool chained = seed % 2 == 0;
        for (int account = 1; account <= ModelAccounts; ++account)
            m_engine.openAccount(model.balances[account] = below(200));
        for (int count = 0; count < 20; ++count) {
            const int from = 1 + below(chained ? ModelAccounts : ModelAccounts - 2);
            const int to = chained ? 1 + (from + below(ModelAccounts - 1)) % ModelAccounts : ModelAccounts - below(2);
            SequentialBank::Order order{0, from, to, 1 + below(4), 1 + below(60), 1 + below(3)};
            order.id = addInstruction(
                m_engine, from, to, QString::number(order.amount),
                QString(R"("priority":%1,"recurrenceInterval":%2)").arg(order.priority).arg(order.everyDays));
            model.orders.push_back(order);
        }
        m_engine.stop();
        const QString set = "UPDATE settings SET number_value = ? WHERE name = ?";
        database->run(set, chained ? 1000 : 1 + below(6), engine::PartitionSizeSetting);
        database->run(set, std::array{1, 3, 7, 1000}.at(seed / 2 % 4), engine::ChunkSizeSetting);
    }

    void liveADay() {
        m_date = std::max(Today, m_date.addDays(std::array{0, 1, 1, 1, 3, -1}.at(below(6))));
        database->run("UPDATE business_dates SET date = ?", m_date);
        const int account = 1 + below(ModelAccounts);
        model.balances[account] += 150;
        command(u"DEPOSIT", u"SAVINGSACCOUNT", account, transactionBody(m_date, "150"));
        runTheJob();
        if (model.failed.empty())
            return;
        const auto [id, due] = *std::next(model.failed.begin(), below(int(model.failed.size())));
        const SequentialBank::Order& order = *std::ranges::find(model.orders, id, &SequentialBank::Order::id);
        model.pay(order, due, due > m_date);
        command(u"RETRY", u"STANDINGINSTRUCTION", id,
                datedBody(QString(R"("dueDate":"%1","amount":%2)").arg(isoText(due)).arg(order.amount)));
    }

    [[nodiscard]] std::set<DueDate> stored(const QString& table) const {
        std::set<DueDate> dates;
        for (sql::Rows rows = database->select("SELECT instruction_id, due_day FROM " + table); rows.next();)
            dates.insert({rows.integer(), engine::readDay(rows)});
        return dates;
    }

private:
    struct Crash {};

    int below(int count) { return int(m_random() % count); }

    void command(QStringView action, QStringView entity, qint64 target, const QByteArray& body) {
        sql::Transaction transaction(*database);
        engine::WriteScope scope(*database, systemNow);
        scope.begin();
        const engine::User admin = engine::findUser(*database, "admin").value();
        QCOMPARE(process(scope, engine::Command::make(engine::commandType(action, entity), target, body, admin).value())
                     .status,
                 200);
        transaction.commit();
    }

    void runTheJob() {
        const qint64 id = 1 + below(20);
        m_broken = model.paid.contains({id, m_date}) ? 0 : id;
        m_brokenBy = below(4) == 0 ? sql::Failure::Kind::Transient : sql::Failure::Kind::Other;
        model.run(m_date, m_broken);
        QVERIFY(engine::startJobRun(*database, m_date, systemNow(), "application"));
        const engine::StoreAccess store{[&](const engine::TransactionWork& work) { work(*database); },
                                        [&](const engine::TransactionWork& work) { writeBadly(work); }};
        while (const std::optional<engine::JobRun> run = engine::runUnderWay(*database)) {
            const std::vector<engine::Partition> left = partitionsLeft(*database, *run);
            try {
                engine::PartitionWork(store, systemNow, *run, left.at(below(int(left.size())))).carryOut();
            } catch (const Crash&) {
                ++crashes;
            } catch (const sql::Failure& failure) {
                QVERIFY2(failure.isPassing(), failure.what());
            }
        }
    }

    void writeBadly(const engine::TransactionWork& work) {
        // An outage may end just as an instruction's tries are used up, and must fail nothing.
        if (m_outage == 0 && !m_spoiltLast && below(40) == 0)
            m_outage = 3 * (1 + below(2));
        if (m_outage > 0) {
            --m_outage;
            m_spoiltLast = true;
            throw sql::Failure(sql::Failure::Kind::Disconnected, "away");
        }
        // Never twice in a row, so that only the broken instruction runs out of tries.
        const int mishap = std::exchange(m_spoiltLast, false) ? -1 : below(24);
        const auto spoil = [&](int crash, int fault, sql::Failure::Kind kind) {
            m_spoiltLast = mishap == fault;
            if (mishap == crash)
                throw Crash();
            if (mishap == fault)
                throw sql::Failure(kind, "injected");
        };
        sql::Transaction transaction(*database);
        work(*database);
        if (database->integer(
                "SELECT 1 FROM instruction_history WHERE due_day = ? AND instruction_id = ? AND failure = 0 "
                "AND run_id IS NOT NULL",
                m_date.toJulianDay(), m_broken))
            throw sql::Failure(m_brokenBy, "broken");
        spoil(0, 1, sql::Failure::Kind::Transient);
        transaction.commit();
        spoil(2, 3, sql::Failure::Kind::Disconnected);
    }

    std::mt19937 m_random;
    TestEngine m_engine = engineOnThisStore();
    QDate m_date = Today;
    qint64 m_broken = 0;
    sql::Failure::Kind m_brokenBy = sql::Failure::Kind::Other;
    bool m_spoiltLast = false;
    /// How many more writes will find the store away.
    int m_outage = 0;

public:
    SequentialBank model;
    std::unique_ptr<sql::Database> database = m_engine.database();
    int crashes = 0;
};

} // namespace

class InstructionModelTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { onBothStores(); }

    void faultsAndCrashesLeaveWhatOneLoopWould() {
        int crashes = 0;
        for (int seed = 0; seed < 8; ++seed) {
            Trial trial(seed);
            for (int day = 0; day < 8; ++day) {
                trial.liveADay();
                const QByteArray where = QString("seed %1, day %2").arg(seed).arg(day).toLatin1();
                QVERIFY2(trial.stored("instruction_history WHERE failure = 0") == trial.model.paid, where);
                QVERIFY2(trial.stored("instruction_cases") == trial.model.failed, where);
                QCOMPARE(trial.database->integer("SELECT count(*) FROM account_transfers"),
                         std::ssize(trial.model.paid));
                QCOMPARE(trial.database->integer("SELECT sum(paid) FROM instruction_days"),
                         std::ssize(trial.model.paid));
                for (sql::Rows rows = trial.database->select("SELECT id, balance FROM savings_accounts");
                     rows.next();) {
                    const int expected = trial.model.balances[rows.number()];
                    QCOMPARE(rows.text(), QString("%1.00").arg(expected));
                }
            }
            crashes += trial.crashes;
        }
        QVERIFY(crashes > 10);
    }
};

REDRIVE_SUITE(InstructionModelTest)

} // namespace redrive::test

#include "InstructionModelTest.moc"
