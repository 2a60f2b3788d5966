#include "core/client/Api.h"
#include "core/client/Jobs.h"
#include "core/desk/Desk.h"
#include "core/desk/controls/ServerChanges.h"
#include "core/desk/index/Index.h"
#include "core/desk/instructions/Activity.h"
#include "core/desk/instructions/Instruction.h"
#include "core/desk/instructions/InstructionSync.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::desk {

namespace {

constexpr int FineractRunsKept = 30;
constexpr size_t FineractDaysKept = 60;
constexpr qint64 HistoryPage = 2000;
constexpr qint64 MostHistoryAtFirst = 50'000;
constexpr auto HistoryReadFact = "feed.instructions.history";

/// What a failed run's error says of each instruction that it names.
std::map<qint64, QString> failuresNamedIn(const client::JobRun& run) {
    static const QRegularExpression named(
        R"(Exception: ([\w ]+ while tran?sfering funds) for standing Instruction id(\d+))");
    std::map<qint64, QString> failures;
    for (const QRegularExpressionMatch& match : named.globalMatch(run.message))
        failures.emplace(match.captured(2).toLongLong(), match.captured(1));
    return failures;
}

QString withoutStackFrames(const client::JobRun& run) {
    static const QRegularExpression noise(
        R"(exitCode=\w+;exitDescription=|\n\t(at |\.\.\. )[^\n]*|(java|org)\.[a-z.]+(?=[A-Z]))");
    const QString words = QString(run.message.isEmpty() ? run.trace : run.message).remove(noise).trimmed().left(2000);
    return words.isEmpty() ? Text::tr("The job failed and gave no reason.") : words;
}

struct News {
    /// Newest first.
    std::vector<client::JobRun> runs;
    /// Oldest first.
    std::vector<Json> history;
    qint64 historyRead = 0;
    std::map<qint64, Instruction> instructions;
};

/// The history has no ids and cannot be filtered, but it only grows, so its length is the cursor.
Result<> readNewHistory(client::Api& api, News& news) {
    const QString path = "/standinginstructionrunhistory?orderBy=atsih.id&limit=%1&offset=%2";
    const Result<Json> first = api.get(path.arg(1).arg(0));
    if (!first)
        return fail(first.error());
    const qint64 total = (*first)["totalFilteredRecords"].integer().value_or(0);
    if (news.historyRead == 0)
        news.historyRead = std::max<qint64>(0, total - MostHistoryAtFirst);
    for (; news.historyRead < total; news.historyRead += HistoryPage) {
        const Result<Json> page =
            api.get(path.arg(std::min(HistoryPage, total - news.historyRead)).arg(news.historyRead));
        if (!page)
            return fail(page.error());
        std::ranges::copy((*page)["pageItems"].children(), std::back_inserter(news.history));
    }
    news.historyRead = total;
    return {};
}

Result<> readNamedInstructions(Desk& desk, News& news) {
    QSet<qint64> named;
    for (const client::JobRun& run : news.runs) {
        for (const auto& [id, words] : failuresNamedIn(run))
            named << id;
    }
    for (const qint64 id : named) {
        const Result<Instruction> instruction = readInstruction(desk, id);
        if (!instruction && instruction.error().code == ErrorCode::Unavailable)
            return fail(instruction.error());
        news.instructions[id] = instruction.value_or(Instruction{.id = id, .name = Text::tr("Instruction %1").arg(id)});
    }
    return {};
}

/// Turns the news into cases, runs and days.
class NewsReader {
public:
    NewsReader(Index& index, const News& news) : m_index(index), m_news(news), m_activity(storedActivity(index)) {}

    void store() {
        std::for_each(m_news.runs.rbegin(), m_news.runs.rend(), [this](const auto& run) { addRun(run); });
        for (const Json& row : m_news.history)
            addRow(row);
        m_activity.running = false;
        m_activity.runs.resize(std::min<size_t>(m_activity.runs.size(), FineractRunsKept));
        while (m_activity.days.size() > FineractDaysKept)
            m_activity.days.erase(m_activity.days.begin());
        storeActivity(m_index, m_activity);
        m_index.setFact(HistoryReadFact, QByteArray::number(m_news.historyRead));
    }

private:
    [[nodiscard]] QDate dayOf(Instant at) const { return wallTime(at, m_index.server().account.timeZone).date(); }

    void addRun(const client::JobRun& run) {
        const QDate day = dayOf(run.startedAt);
        InstructionRun shown{
            .id = run.version, .scheduled = run.scheduled, .startedAt = run.startedAt, .endedAt = run.at};
        if (run.failed) {
            shown.counted = true;
            shown.error = withoutStackFrames(run);
            for (const auto& [id, words] : failuresNamedIn(run)) {
                const Instruction& named = m_news.instructions.at(id);
                ++shown.failed;
                shown.failedAmounts[named.currency] += named.amount.value_or(Amount());
                addAttempt(named, day, {run.at, run.version, {}, causeInErrorLog(words), words});
            }
        } else {
            m_successes[day].push_back(run.version);
            shown.counted = m_successes[day].size() == 1;
            if (!shown.counted)
                runWithId(m_successes[day].front()).counted = false;
        }
        addAttempt({.name = Text::tr("Everything that was due")}, day,
                   {run.at, run.version, {}, run.failed ? RolledBackCause : "", shown.error});
        m_activity.runs.insert(m_activity.runs.begin(), std::move(shown));
    }

    /// A row has only its day. It is put down to that day's last successful run, and counted if there was no other.
    void addRow(const Json& row) {
        const Instruction instruction = Instruction::fromJson(row);
        const QDate day = dateFromAnswer(row["executionTime"]);
        const bool paid = row["status"].text() != "failed";
        UnpaidDate::Attempt attempt{instantOf(day.startOfDay(m_index.server().account.timeZone).toMSecsSinceEpoch()),
                                    0,
                                    {},
                                    paid ? QString() : causeInErrorLog(row["errorLog"].text()),
                                    row["errorLog"].text()};
        if (const auto runs = m_successes.find(day); runs != m_successes.end()) {
            InstructionRun& run = runWithId(runs->second.back());
            attempt.at = *run.endedAt;
            attempt.run = run.id;
            ++(paid ? run.paid : run.failed);
            if (run.counted && instruction.amount > Amount())
                (paid ? run.paidAmounts : run.failedAmounts)[{}] += *instruction.amount;
        }
        m_activity.days[day].paid += paid ? 1 : 0;
        addAttempt(instruction, day, attempt);
    }

    void addAttempt(const Instruction& instruction, QDate day, const UnpaidDate::Attempt& attempt) {
        UnpaidDate record{instruction.id,
                          day,
                          instruction.name,
                          instruction.customer,
                          instruction.scheduleText(),
                          instruction.priority.value_or(Priority::Medium),
                          InstructionStatus::Active,
                          instruction.from,
                          instruction.to,
                          instruction.currency,
                          instruction.amount};
        if (const Case* known = m_index.cases().find(Queue::Instructions, record.caseId()))
            record = unpaidDateOf(m_index, *known);
        const bool open = !record.attempts.empty() && !record.isPaid();
        if (attempt.code.isEmpty() && !(open && settles(attempt, record)))
            return;
        if (!open) {
            record.seenOn = m_index.server().settings.businessDate;
            m_activity.days[day].failed += instruction.id > 0 ? 1 : 0;
        }
        record.attempts.push_back(attempt);
        saveUnpaidDate(m_index, record);
    }

    /// A later payment settles a failure only if it was for the same business date. In doubt, the case stays open.
    [[nodiscard]] bool settles(const UnpaidDate::Attempt& payment, const UnpaidDate& record) const {
        const client::Settings& settings = m_index.server().settings;
        const std::vector<ServerChange> changes = changesBetween(m_index, record.attempts.back().at, payment.at);
        return payment.at >= record.attempts.back().at &&
               (!settings.businessDateOn || record.seenOn == settings.businessDate) &&
               !std::ranges::contains(changes, ServerChange::Kind::BusinessDate, &ServerChange::kind);
    }

    InstructionRun& runWithId(qint64 id) { return *std::ranges::find(m_activity.runs, id, &InstructionRun::id); }

    Index& m_index;
    const News& m_news;
    JobActivity m_activity;
    std::map<QDate, std::vector<qint64>> m_successes;
};

qint64 newestRun(Index& index) {
    const JobActivity activity = storedActivity(index);
    return activity.runs.empty() ? 0 : activity.runs.front().id;
}

} // namespace

Result<> syncFineractInstructions(Desk& desk) {
    const Result<client::Job> job = client::readJob(desk.api(), InstructionJob);
    if (!job)
        return fail(job.error());
    News news;
    const Result<qint64> known = desk.write([&](Index& index) {
        JobActivity activity = storedActivity(index);
        activity.running = job->running;
        storeActivity(index, activity);
        news.historyRead = index.fact(HistoryReadFact).toLongLong();
        return newestRun(index);
    });
    if (!known || job->running || !job->lastRun || job->lastRun->version <= *known)
        return known.transform([](qint64) {});
    return client::readJobRuns(desk.api(), job->id,
                               int(std::min<qint64>(FineractRunsKept, job->lastRun->version - *known + 1)))
        .and_then([&](const std::vector<client::JobRun>& runs) {
            std::ranges::copy_if(runs, std::back_inserter(news.runs),
                                 [&](const client::JobRun& run) { return run.version > *known; });
            return readNewHistory(desk.api(), news);
        })
        .and_then([&] { return readNamedInstructions(desk, news); })
        .and_then([&] {
            return desk.write([&](Index& index) {
                // Another process may have stored the same news meanwhile.
                if (newestRun(index) == *known)
                    NewsReader(index, news).store();
            });
        });
}

} // namespace redrive::desk
