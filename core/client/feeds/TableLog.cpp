#include "core/client/feeds/TableLog.h"

#include "core/domain/Text.h"

namespace redrive::client {

namespace {

// Times travel as text, the one form that both databases and Fineract's reports agree on.
constexpr auto RowsStatement = R"(SELECT c.id, c.status, c.result_status_code, c.resource_id,
  CONCAT(c.made_on_date_utc, '') AS made_at, c.action_name, c.entity_name, c.idempotency_key, c.api_get_url,
  c.command_as_json, m.username AS maker,
  CASE WHEN c.checker_id IS NOT NULL THEN (SELECT username FROM m_appuser WHERE id = c.checker_id) END AS checker,
  CASE WHEN c.checked_on_date_utc IS NOT NULL THEN CONCAT(c.checked_on_date_utc, '') END AS checked_at,
  CASE WHEN c.status <> 1 THEN c.result END AS answer,
  CASE WHEN c.status <> 1 THEN %1 END AS currency,
  CASE WHEN c.status <> 1 THEN %2 END AS customer
FROM m_portfolio_command_source c LEFT JOIN m_appuser m ON m.id = c.maker_id
WHERE c.id > $0 AND c.id <= $1 ORDER BY c.id LIMIT $2)";

constexpr auto CurrencyLookUp = R"(COALESCE((SELECT currency_code FROM m_savings_account WHERE id = %1),
    (SELECT currency_code FROM m_loan WHERE id = %2)))";

constexpr auto CustomerLookUp = R"((SELECT display_name FROM m_client WHERE id = COALESCE(%3,
    (SELECT client_id FROM m_savings_account WHERE id = %1), (SELECT client_id FROM m_loan WHERE id = %2))))";

// Two halves, so that each can use its own index. `mark` is markOf().
constexpr auto MarksStatement = R"(SELECT id, status + 8 * OCTET_LENGTH(idempotency_key) AS mark
  FROM m_portfolio_command_source WHERE status IN (2, 4) AND id + 0 <= $0
  UNION ALL SELECT id, status + 8 * OCTET_LENGTH(idempotency_key)
  FROM m_portfolio_command_source WHERE status + 0 = 5 AND id > $1 AND id <= $0)";

// The sum is of weightOf().
constexpr auto GlanceStatement = R"(SELECT (SELECT MAX(id) FROM m_portfolio_command_source) AS newest,
  (SELECT SUM((MOD(u.id, 65521) + 1) * u.mark) FROM (%1) u) AS unsettled,
  (SELECT COUNT(*) FROM m_portfolio_command_source WHERE id > $2 AND id <= $0) AS present,
  (SELECT CASE WHEN LOWER(action_name) = UPPER(action_name) THEN 1 ELSE 0 END
    FROM m_portfolio_command_source ORDER BY id DESC LIMIT 1) AS ignores_case,
  (SELECT CONCAT(made_on_date_utc, '') FROM m_portfolio_command_source WHERE id = $3) AS anchor_at)";

constexpr auto FailuresStatement =
    "SELECT COUNT(*) AS failures FROM m_portfolio_command_source WHERE status = 5 AND id <= $0";

constexpr auto HolderStatement = "SELECT 0 AS a, 0 AS b, 0 AS c, 0 AS d, %1 AS currency, %2 AS customer";

/// "2027-01-02 13:44:30.679+05:30". MariaDB writes no offset, and holds UTC.
std::optional<Instant> instantFromSql(QStringView text) {
    using namespace std::chrono;
    constexpr qsizetype SecondsEnd = 19;
    if (text.size() < SecondsEnd)
        return std::nullopt;
    const auto pair = [&](qsizetype at) {
        return at + 1 < text.size() ? (text[at].unicode() - '0') * 10 + text[at + 1].unicode() - '0' : 0;
    };
    Instant instant = sys_days(year(pair(0) * 100 + pair(2)) / pair(5) / pair(8)) + hours(pair(11)) +
                      minutes(pair(14)) + seconds(pair(17));
    qsizetype at = SecondsEnd;
    if (at < text.size() && text[at] == '.') {
        for (int unit = 100; ++at < text.size() && text[at].isDigit(); unit /= 10)
            instant += milliseconds(unit * text[at].digitValue());
    }
    if (at < text.size())
        instant -= (text[at] == '-' ? -1 : 1) * (hours(pair(at + 1)) + minutes(pair(at + 4)));
    return instant;
}

/// A page repeats a few commands and makers thousands of times, and holds each once.
QString heldOnce(const QString& text, QSet<QString>& held) {
    return *held.insert(text);
}

void readStoredCommand(TableLog::Cells& cells, StoredCommand& row, QSet<QString>& words) {
    row.id = cells.integer();
    row.status = CommandStatus(cells.integer());
    row.statusCode = int(cells.integer());
    row.resourceId = cells.integer();
    row.madeAt = instantFromSql(cells.text()).value_or(Instant());
    row.action = heldOnce(cells.text(), words);
    row.entity = heldOnce(cells.text(), words);
    row.key = cells.text();
    row.path = cells.text();
    row.payload = cells.bytes();
    row.maker = heldOnce(cells.text(), words);
    row.checker = cells.text();
    row.checkedAt = instantFromSql(cells.text());
    if (row.status == CommandStatus::Processed)
        return;
    row.result = cells.bytes();
    row.currency = cells.text();
    row.customer = cells.text();
    // Fineract replays a failure that has no status as 500.
    if (row.status == CommandStatus::Error && row.statusCode == 0)
        row.statusCode = 500;
}

} // namespace

QString TableLog::textOf(Statement statement, bool accounts) {
    const auto withHolder = [&](const QString& text, const char* savings, const char* loan, const char* client) {
        return accounts ? text.arg(QString(CurrencyLookUp).arg(savings, loan),
                                   QString(CustomerLookUp).arg(savings, loan, client))
                        : text.arg("''", "''");
    };
    switch (statement) {
    case Statement::Rows:
        return withHolder(RowsStatement, "c.savings_account_id", "c.loan_id", "c.client_id");
    case Statement::Glance:
        return QString(GlanceStatement).arg(MarksStatement);
    case Statement::Marks:
        return MarksStatement;
    case Statement::Failures:
        return FailuresStatement;
    case Statement::Holder:
        break;
    }
    return withHolder(HolderStatement, "$0", "$1", "NULL");
}

int TableLog::columnsOf(Statement statement) {
    return std::array{16, 5, 2, 1, 6}.at(size_t(statement));
}

Result<Glance> TableLog::glance(const Glance::Question& question) {
    std::optional<Glance> glance;
    const Result<> read =
        run(Statement::Glance,
            {question.unsettled.upTo, question.unsettled.failuresAbove, question.countAbove, question.anchorId},
            [&](Cells& cells) {
                glance = Glance{cells.integer(), cells.integer(), cells.integer()};
                glance->keysIgnoreCase = cells.integer() != 0;
                glance->anchorMadeAt = instantFromSql(cells.text());
            });
    if (!read)
        return fail(read.error());
    if (!glance)
        return fail(ErrorCode::NoPermission, Text::tr("The command log report answers only users of the head office."));
    return *glance;
}

Result<StoredCommands> TableLog::rows(qint64 after, qint64 upTo, int limit) {
    StoredCommands rows;
    QSet<QString> words;
    rows.reserve(size_t(std::min<qint64>(limit, upTo - after)));
    const Result<> read = run(Statement::Rows, {after, upTo, limit},
                              [&](Cells& cells) { readStoredCommand(cells, rows.emplace_back(), words); });
    if (!read)
        return fail(read.error());
    // A report's outer query promises no order.
    if (!std::ranges::is_sorted(rows, {}, &CommandRow::id))
        std::ranges::sort(rows, {}, &CommandRow::id);
    return rows;
}

Result<Marks> TableLog::marks(Unsettled part, const Marks&) {
    Marks marks;
    return run(Statement::Marks, {part.upTo, part.failuresAbove},
               [&](Cells& cells) {
                   const qint64 id = cells.integer();
                   marks[id] = Mark(cells.integer());
               })
        .transform([&] { return std::move(marks); });
}

Result<std::optional<qint64>> TableLog::failuresUpTo(qint64 id) {
    std::optional<qint64> failures;
    return run(Statement::Failures, {id}, [&](Cells& cells) { failures = cells.integer(); }).transform([&] {
        return failures;
    });
}

Result<AccountHolder> TableLog::holderOf(AccountRef account) {
    AccountHolder holder;
    return run(Statement::Holder, {account.loan ? 0 : account.id, account.loan ? account.id : 0},
               [&](Cells& cells) {
                   for (int padding = 0; padding < 4; ++padding)
                       cells.integer();
                   holder = {cells.text(), cells.text()};
               })
        .transform([&] { return holder; });
}

} // namespace redrive::client
