#include "core/client/feeds/LogFeed.h"

#include "core/client/feeds/Keys.h"
#include "core/domain/Json.h"

#include <ranges>
#include <set>

namespace redrive::client {

namespace {

/// Reading this many unwanted rows costs less than another request.
constexpr qint64 JoinSpansWithin = 100;
constexpr size_t MaxRememberedHolders = 20'000;

/// The account whose currency a command's amount is in.
std::optional<AccountRef> accountOf(const CommandRow& row) {
    AccountRef account{.loan = row.path.startsWith(u"/loans/")};
    if (account.loan || row.path.startsWith(u"/savingsaccounts/")) {
        account.id = row.path.section('?', 0, 0).section('/', 2, 2).toLongLong();
    } else if (row.payload.contains("\"fromAccountId\"")) {
        const Json payload = Json::parseOrMissing(row.payload);
        account = {payload["fromAccountType"].integer() == 1, payload["fromAccountId"].integer().value_or(0)};
    }
    return account.id > 0 ? std::optional(account) : std::nullopt;
}

} // namespace

struct LogFeed::Reading {
    LogCursor cursor;
    Glance glance;
    Instant now;
    FeedPage page;
};

Result<FeedPage> LogFeed::read(const QByteArray& cursor, Instant now) {
    std::optional<LogCursor> known = LogCursor::parse(cursor);
    if (!known || known->windowDays != m_options.windowDays)
        return begin(std::nullopt, !cursor.isEmpty(), now);
    const Result<Glance> glance = m_log->glance(known->question());
    if (!glance)
        return fail(glance.error());
    if (known->isOfAnotherLog(*glance))
        return begin(std::nullopt, true, now);
    // With another feed or other routes the log is read again from the old start, so that no open case ages out.
    if (known->feed != m_options.kind || known->routes != m_routes.print())
        return begin(known->start, true, now);
    return advance(std::move(*known), *glance, now);
}

Result<FeedPage> LogFeed::begin(std::optional<qint64> start, bool restarted, Instant now) {
    const Result<qint64> before = start ? *start : lastIdBefore(now - std::chrono::days(m_options.windowDays));
    if (!before)
        return fail(before.error());
    const Result<std::optional<qint64>> failures =
        *before > 0 ? m_log->failuresUpTo(*before) : std::optional<qint64>(0);
    if (!failures)
        return fail(failures.error());
    const LogCursor cursor{m_options.kind, m_options.windowDays, m_routes.print(), *before, *before, *before};
    Result<FeedPage> page =
        m_log->glance(cursor.question()).and_then([&](const Glance& glance) { return advance(cursor, glance, now); });
    if (page) {
        page->restarted = restarted;
        page->failuresBeforeWindow = *failures;
    }
    return page;
}

/// Fineract has no index on a row's time, but ids rise with it.
Result<qint64> LogFeed::lastIdBefore(Instant since) {
    const Result<Glance> glance = m_log->glance({});
    if (!glance)
        return fail(glance.error());
    qint64 low = 0;
    for (qint64 high = glance->newestId, probe = 0; low < high; probe = low + (high - low) / 2) {
        const Result<StoredCommands> next = m_log->rows(probe, high, 1);
        if (!next)
            return fail(next.error());
        if (!next->empty() && next->front().madeAt < since)
            low = next->front().id;
        else
            high = probe;
    }
    return low;
}

Result<FeedPage> LogFeed::advance(LogCursor cursor, const Glance& glance, Instant now) {
    Reading reading{std::move(cursor), glance, now};
    const Result<> read = readLateRows(reading)
                              .and_then([&] { return readChangedRows(reading); })
                              .and_then([&] { return readNewRows(reading); })
                              .and_then([&] { return addHolders(reading.page.rows); });
    if (!read)
        return fail(read.error());
    reading.cursor.settle(glance.newestId, m_log->limits().tail, now);
    reading.page.cursor = reading.cursor.bytes();
    return std::move(reading.page);
}

Result<> LogFeed::readLateRows(Reading& reading) {
    if (!reading.cursor.mayHaveFilledGaps(reading.glance))
        return {};
    Spans spans;
    for (const LogCursor::Gap& gap : reading.cursor.gaps)
        spans.emplace_back(gap.first, gap.last);
    return readSpans(spans, [&](StoredCommand& row) {
        if (reading.cursor.fill(row.id))
            take(reading, row);
    });
}

Result<> LogFeed::readChangedRows(Reading& reading) {
    LogCursor& cursor = reading.cursor;
    const Marks known = cursor.unsettledMarks();
    qint64 sum = 0;
    for (const auto& [id, mark] : known)
        sum += weightOf(id, mark);
    const Result<Marks> current = reading.glance.unsettledSum == sum ? known : m_log->marks(cursor.unsettled(), known);
    if (!current)
        return fail(current.error());

    std::set<qint64> wanted;
    for (const auto& [id, row] : cursor.watched) {
        if (const auto found = current->find(id); found == current->end() || found->second != row.mark)
            wanted.insert(id);
    }
    for (const auto& [id, mark] : *current) {
        if (!cursor.watched.contains(id))
            wanted.insert(id);
    }
    Spans spans;
    for (const qint64 id : wanted)
        spans.emplace_back(id, id);
    const Result<> read = readSpans(spans, [&](StoredCommand& row) {
        if (wanted.erase(row.id) > 0) {
            cursor.fill(row.id);
            take(reading, row);
        }
    });
    if (!read)
        return read;
    // Only a checker's deletion says that a command will never run. Any other row may have succeeded and been purged.
    for (const qint64 id : wanted) {
        const auto gone = cursor.watched.extract(id);
        if (gone && statusOf(gone.mapped().mark) == CommandStatus::AwaitingApproval)
            reading.page.rows.push_back({.id = id, .status = CommandStatus::Rejected});
    }
    return {};
}

Result<> LogFeed::readNewRows(Reading& reading) {
    const qint64 newestId = reading.glance.newestId;
    if (newestId <= reading.cursor.after)
        return {};
    Result<StoredCommands> rows = m_log->rows(reading.cursor.after, newestId, m_log->limits().page);
    if (!rows)
        return fail(rows.error());
    reading.page.rows.reserve(reading.page.rows.size() + rows->size());
    for (StoredCommand& row : *rows)
        take(reading, row);
    reading.page.remaining = rows->empty() ? 0 : newestId - reading.cursor.after;
    reading.page.more = reading.page.remaining > 0;
    return {};
}

Result<> LogFeed::readSpans(const Spans& spans, const std::function<void(StoredCommand&)>& visit) {
    for (auto span = spans.begin(); span != spans.end();) {
        qint64 after = span->first - 1;
        qint64 upTo = span->second;
        while (++span != spans.end() && span->first - upTo <= JoinSpansWithin)
            upTo = span->second;
        while (after < upTo) {
            Result<StoredCommands> rows =
                m_log->rows(after, upTo, int(std::min<qint64>(upTo - after, m_log->limits().page)));
            if (!rows)
                return fail(rows.error());
            after = rows->empty() ? upTo : rows->back().id;
            std::ranges::for_each(*rows, visit);
        }
    }
    return {};
}

void LogFeed::take(Reading& reading, StoredCommand& row) const {
    if (!reading.cursor.note(row, reading.now))
        return;
    if (std::optional<Routes::Target> target = m_routes.find(row.action, row.entity, row.path, row.resourceId)) {
        row.method = std::move(target->method);
        row.path = std::move(target->path);
    }
    // Fineract stores no body as {}, a masked field as ***, and a wholly masked body as nothing.
    row.masked = row.status != CommandStatus::Processed && (row.payload.isEmpty() || row.payload.contains("\"***\""));
    row.keyIgnoresCase = reading.glance.keysIgnoreCase;
    if (row.keyState != KeyState::Hidden)
        interpretKey(row, m_options.serverRenamesKeys);
    reading.page.rows.push_back(std::move(static_cast<CommandRow&>(row)));
}

Result<> LogFeed::addHolders(std::vector<CommandRow>& rows) {
    if (m_holders.size() > MaxRememberedHolders)
        m_holders.clear();
    int lookUps = m_log->limits().lookUpsAPage;
    // If the look-ups run out, the newest cases have had them.
    for (CommandRow& row : rows | std::views::reverse) {
        const std::optional<AccountRef> account =
            row.status != CommandStatus::Processed && row.currency.isEmpty() ? accountOf(row) : std::nullopt;
        if (!account)
            continue;
        auto holder = m_holders.find(*account);
        if (holder == m_holders.end()) {
            if (lookUps-- <= 0)
                continue;
            const Result<AccountHolder> found = m_log->holderOf(*account);
            if (!found)
                return fail(found.error());
            holder = m_holders.emplace(*account, *found).first;
        }
        row.currency = holder->second.currency;
        row.customer = holder->second.customer;
    }
    return {};
}

} // namespace redrive::client
