#include "core/server/Metrics.h"

#include "core/domain/CommandStatus.h"
#include "core/engine/flows/Transaction.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::server {

namespace {

class Exposition {
public:
    Exposition& family(const QByteArray& name, const char* type, const char* help) {
        m_name = "redrive_" + name;
        m_text += "# HELP " + m_name + ' ' + help + "\n# TYPE " + m_name + ' ' + type + '\n';
        return *this;
    }
    /// `rest` follows the family's name: a suffix, labels, or both. No label holds a character that needs escaping.
    void sample(const QByteArray& rest, const QByteArray& value) { m_text += m_name + rest + ' ' + value + '\n'; }
    void sample(const QByteArray& rest, qint64 value) { sample(rest, QByteArray::number(value)); }
    [[nodiscard]] const QByteArray& text() const { return m_text; }

private:
    QByteArray m_name;
    QByteArray m_text;
};

QByteArray secondsText(qint64 microseconds) {
    return QByteArray::number(double(microseconds) / 1e6, 'g', 15);
}

void addTraffic(Exposition& out, const Traffic& traffic) {
    out.family("http_answers_total", "counter", "Answers of this engine, by status.");
    for (size_t status = 0; status < traffic.answersByStatus.size(); ++status) {
        if (const qint64 count = traffic.answersByStatus.at(status); count > 0)
            out.sample("{status=\"" + QByteArray::number(qint64(status)) + "\"}", count);
    }
    out.family("http_answer_seconds", "histogram", "From a whole request to its answer.");
    qint64 answers = 0;
    for (size_t bucket = 0; bucket < traffic.answersByTime.size(); ++bucket) {
        const auto& bounds = Traffic::BucketMicroseconds;
        answers += traffic.answersByTime.at(bucket);
        out.sample("_bucket{le=\"" + (bucket < bounds.size() ? secondsText(bounds.at(bucket)) : "+Inf") + "\"}",
                   answers);
    }
    out.sample("_sum", secondsText(traffic.microseconds));
    out.sample("_count", answers);
    out.family("http_connections", "gauge", "Open connections of this engine.").sample({}, traffic.connections);
    out.family("http_evictions_total", "counter", "Connections closed to make room.").sample({}, traffic.evictions);
}

void addTransactions(Exposition& out, sql::Database& database, Instant now) {
    using engine::flows::Phase;
    out.family("transactions_in_trouble", "gauge", "Open transactions that have failed or been held.");
    for (sql::Rows rows = database.select("SELECT flow, phase, count(*) FROM flow_transactions WHERE change_number > 0 "
                                          "AND phase < ? GROUP BY flow, phase",
                                          Phase::Completed);
         rows.next();) {
        const QByteArray flow = rows.bytes();
        const QByteArray labels = "{flow=\"" + flow + "\",phase=\"" + nameOf(rows.as<Phase>()) + "\"}";
        out.sample(labels, rows.integer());
    }
    out.family("transactions_due", "gauge", "Transactions that wait for an engine to take them up.");
    for (sql::Rows rows =
             database.select("SELECT flow, count(*) FROM flow_transactions WHERE due_at <= ? GROUP BY flow", now);
         rows.next();) {
        const QByteArray labels = "{flow=\"" + rows.bytes() + "\"}";
        out.sample(labels, rows.integer());
    }
}

void addQueues(Exposition& out, sql::Database& database) {
    const auto gauge = [&](const char* name, const char* help, const QString& rows, const auto&... values) {
        out.family(name, "gauge", help)
            .sample({}, database.integer("SELECT count(*) FROM " + rows, values...).value_or(0));
    };
    const QString inStatus = "commands WHERE status <> 1 AND status = ?";
    out.family("command_changes_total", "counter", "Commands logged or decided, by all engines.")
        .sample({}, engine::lastChangeIn(database));
    gauge("commands_failed", "Failed attempts in the log, resolved or not.", inStatus, CommandStatus::Error);
    gauge("commands_awaiting_approval", "Commands that wait for a checker.", inStatus, CommandStatus::AwaitingApproval);
    gauge("rejections_open", "Rejected messages that have not been resubmitted.", "rejections WHERE state = 0");
    gauge("replies_unmatched", "Replies that no request took.", "replies WHERE wait_id IS NULL");
    gauge("instructions_unpaid", "Due dates that failed or were missed.", "instruction_cases WHERE paid = 0");
    gauge("inboxes_in_trouble", "Inboxes that cannot take or archive files.", "inboxes WHERE trouble <> ''");
    gauge("engines", "Engines that run on the store.", "engines");
}

} // namespace

engine::Answer describeMetrics(sql::Database& database, const Traffic& traffic, Instant now) {
    Exposition out;
    addTraffic(out, traffic);
    addQueues(out, database);
    addTransactions(out, database, now);
    return {.body = out.text(), .type = "text/plain; version=0.0.4; charset=utf-8"};
}

} // namespace redrive::server
