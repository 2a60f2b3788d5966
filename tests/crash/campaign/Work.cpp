#include "tests/crash/campaign/Work.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/PrivateFiles.h"
#include "core/engine/flows/Transaction.h"
#include "core/engine/instructions/Instruction.h"
#include "core/sql/Transaction.h"
#include "tests/crash/campaign/Senders.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/Inbox.h"

#include <QDir>

namespace redrive::test {

using namespace std::chrono_literals;

namespace {

constexpr int BatchSize = 120;
/// One in so many is meant for an operator.
constexpr int Troubled = 40;

QList<Senders::Request> newDeposits(Bank& bank, QDate date) {
    QList<Senders::Request> requests;
    for (const Payment payment : bank.newPayments(BatchSize)) {
        bank.notePaidIn(payment);
        requests.push_back({payment,
                            QString("/savingsaccounts/%1/transactions?command=deposit").arg(Bank::accountOf(payment)),
                            transactionBody(date, QString::number(payment))});
    }
    return requests;
}

QList<Senders::Request> newRemittances(Bank& bank, bool someSilent) {
    QList<Senders::Request> requests;
    for (const Payment payment : bank.newPayments(BatchSize)) {
        const bool silent = someSilent && payment % Troubled == 0;
        bank.expectCases("transactions", silent ? 1 : 0);
        JsonObject body;
        body.add("account", Bank::accountOf(payment)).add("amount", payment).add("date", isoText(bank.today()));
        requests.push_back({payment, "/recovery/flows/remit/transactions", body.add("silent", silent).text()});
    }
    return requests;
}

bool flowsRest(Bank& bank) {
    return bank.count(QString("flow_transactions WHERE phase < %1").arg(int(engine::flows::Phase::Parked))) == 0;
}

/// Command intake, or a flow.
class Posted : public Work {
public:
    Posted(Bank& bank, QList<Senders::Request> requests, int taken)
        : Work(bank), m_senders(bank, std::move(requests), taken) {}

    int size() const override { return BatchSize; }
    bool tend() override {
        if (const QString surprise = m_senders.surprise(); !surprise.isEmpty())
            complain(surprise);
        return m_senders.areDone() && flowsRest(bank());
    }

private:
    Senders m_senders;
};

/// One run over cases that have just failed. It is resumed as often as need be, and never started again.
class BulkRetry : public Work {
public:
    BulkRetry(Bank& bank, const QStringList& selection)
        : Work(bank), m_verb(QStringList{"retry"} + selection + QStringList{"--yes", "--reason", "Mended"}),
          m_earlierRuns(runs().size()) {
        startDesk(m_verb);
    }

    int size() const override { return BatchSize; }
    bool tend() override {
        if (runningDesk())
            return false;
        const Redrivectl::Ended listed = bank().desk().run({"runs", "list", "--json"});
        const std::vector<Json> all = Json::parseOrMissing(listed.output.toUtf8()).children();
        if (listed.status != 0) // The engine is not back yet.
            return false;
        if (all.size() == m_earlierRuns)
            startDesk(m_verb);
        else if (all.front()["state"].text() != "finished")
            startDesk({"runs", "resume", all.front()["id"].text()});
        else if (all.front()["outcome"]["succeeded"].integer() != BatchSize)
            complain("the run ended so: " +
                     bank().desk().run({"runs", "show", all.front()["id"].text()}).output.left(1500));
        return all.size() > m_earlierRuns && all.front()["state"].text() == "finished";
    }

private:
    [[nodiscard]] std::vector<Json> runs() const { return bank().desk().json({"runs", "list"}).children(); }

    QStringList m_verb;
    size_t m_earlierRuns;
};

void bringToRest(Posted work) {
    if (!comesToHold([&] { return work.tend(); }) || !work.complaint().isEmpty())
        must<void>(fail(ErrorCode::Refused, "The cases were not made. " + work.complaint()));
}

std::unique_ptr<Work> retryCommands(Bank& bank) {
    const QList<Senders::Request> early = newDeposits(bank, bank.today().addDays(1));
    for (const Senders::Request& request : early)
        bank.noteDelivery({request.payment, Senders::keyOf(request.payment)});
    bringToRest({bank, early, 400});
    bank.moveDate();
    return std::make_unique<BulkRetry>(bank, QStringList{"commands", "--all"});
}

std::unique_ptr<Work> retryTransactions(Bank& bank) {
    bank.partner().setDown(true);
    bringToRest({bank, newRemittances(bank, false), 202});
    bank.partner().setDown(false);
    return std::make_unique<BulkRetry>(bank, QStringList{"transactions", "--filter", "cause:http.503"});
}

class FileImport : public Work {
public:
    FileImport(Bank& bank, int records) : Work(bank), m_size(records), m_earlierFiles(archived()) {
        QByteArray content = DepositsHeader;
        for (const Payment payment : bank.newPayments(records)) {
            const QString row = QString("%1,%2,%3,a\n").arg(Bank::accountOf(payment));
            content += row.arg(QString::number(payment), isoText(bank.today())).toUtf8();
            bank.noteAcknowledged(payment);
            bank.notePaidIn(payment);
            if (payment % (records / 3) == 0) {
                content += row.arg("none", isoText(bank.today())).toUtf8();
                bank.expectCases("rejections", 1);
            }
        }
        const QString folder = bank.engine().dataFolder();
        must(makePrivateFolder(folder + "/inbox"));
        must(writePrivateFile(folder + "/arriving", content));
        QFile::rename(folder + "/arriving", folder + "/inbox/deposits.csv");
    }

    int size() const override { return m_size; }
    bool tend() override {
        return archived() > m_earlierFiles && flowsRest(bank()) &&
               bank().count("rejections WHERE handler_due_at IS NOT NULL") == 0;
    }

private:
    [[nodiscard]] qsizetype archived() const {
        return QDir(bank().engine().dataFolder() + "/inbox/archive").entryList(QDir::Files).size();
    }

    int m_size;
    qsizetype m_earlierFiles;
};

/// The accounts pay each other, so that every chunk wants rows that others want too.
class InstructionRun : public Work {
public:
    explicit InstructionRun(Bank& bank) : Work(bank), m_earlierRuns(bank.count("instruction_runs")) {
        const QDate today = bank.today();
        sql::Transaction transaction(bank.database());
        const auto add = [&](Payment payment, qint64 amount) {
            (void)engine::insertInstruction(bank.database(), {.from = Bank::accountOf(payment),
                                                              .to = Bank::accountOf(payment + 1 + payment % 7),
                                                              .nextDue = today,
                                                              .recurrence = {.from = today, .till = today.addDays(1)},
                                                              .amount = must(Amount::parse(QByteArray::number(amount))),
                                                              .currency = "USD",
                                                              .name = QString::number(amount)});
        };
        for (const Payment payment : bank.newPayments(size())) {
            add(payment, payment);
            bank.noteAcknowledged(payment);
            if (payment % Troubled == 0) {
                add(payment, Bank::Accounts * Bank::Opening + payment);
                bank.expectCases("instructions", 1);
            }
        }
        transaction.commit();
        startDesk(m_verb);
    }

    int size() const final { return 3 * BatchSize; }
    bool tend() override {
        if (runningDesk())
            return false;
        if (bank().count("instruction_runs") > m_earlierRuns)
            return bank().count("instruction_runs WHERE ended_at IS NULL") == 0;
        startDesk(m_verb);
        return false;
    }

private:
    const QStringList m_verb{"instructions", "run", "--yes", "--reason", "They are due"};
    qint64 m_earlierRuns;
};

} // namespace

std::unique_ptr<Work> Work::start(WorkKind kind, Bank& bank, QRandomGenerator& random) {
    // A file is stored 8,192 records at a time, so only a long one can be cut between two commits.
    constexpr int LongFile = 8500;
    switch (kind) {
    case WorkKind::CommandIntake:
        return std::make_unique<Posted>(bank, newDeposits(bank, bank.today()), 200);
    case WorkKind::CommandRetry:
        return retryCommands(bank);
    case WorkKind::TransactionRetry:
        return retryTransactions(bank);
    case WorkKind::FileImport:
        return std::make_unique<FileImport>(bank, random.bounded(8) == 0 ? LongFile : 5 * BatchSize);
    case WorkKind::Flow:
        return std::make_unique<Posted>(bank, newRemittances(bank, true), 202);
    case WorkKind::InstructionRun:
        break;
    }
    return std::make_unique<InstructionRun>(bank);
}

Work::~Work() {
    if (QProcess* desk = runningDesk()) {
        desk->kill();
        desk->waitForFinished();
    }
}

QProcess* Work::runningDesk() const {
    QCoreApplication::processEvents();
    return m_desk && m_desk->state() != QProcess::NotRunning ? m_desk.get() : nullptr;
}

void Work::startDesk(const QStringList& arguments) {
    m_desk = m_bank.desk().start(arguments);
    m_desk->waitForStarted();
}

QString Work::deskErrors() const {
    return m_desk ? QString::fromUtf8(m_desk->readAllStandardError().right(1000)) : QString();
}

void letPass(std::chrono::microseconds time) {
    const auto until = std::chrono::steady_clock::now() + time;
    do {
        std::this_thread::sleep_until(std::min(until, std::chrono::steady_clock::now() + 5ms));
        QCoreApplication::processEvents();
    } while (std::chrono::steady_clock::now() < until);
}

bool comesToHold(const std::function<bool()>& holds) {
    const auto began = std::chrono::steady_clock::now();
    while (!holds()) {
        const auto waited = std::chrono::ceil<std::chrono::microseconds>(std::chrono::steady_clock::now() - began);
        if (waited > 2min)
            return false;
        letPass(std::clamp<std::chrono::microseconds>(waited / 50, 1ms, 50ms));
    }
    return true;
}

} // namespace redrive::test
